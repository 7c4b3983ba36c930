"""The layers of a transformer as an OpenVINO graph, in floats or in int8.

Tokens are the rows of a matrix, and those of a batch follow each other.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from zice.arrays import Floats
from zice.inference.checkpoint import EPSILON
from zice.inference.runtime import ops

Node = Any
MIXED_CHANNELS = 32
INT8_MAX = 127


@dataclass(frozen=True)
class Layers:
    tensor: Callable[[str], Floats]  # by its name in the checkpoint
    int8: bool
    heads: int

    def norm(self, x: Node, name: str) -> Node:
        standard = ops.mvn(x, [1], True, EPSILON, "inside_sqrt")
        return standard * self.tensor(f"{name}weight")[None] + self.tensor(f"{name}bias")[None]

    def linear(self, x: Node, name: str) -> Node:
        weight = self.tensor(f"{name}weight")
        product = _int8_product(x, weight) if self.int8 else ops.matmul(x, weight, False, True)
        return product + self.tensor(f"{name}bias")[None]

    def mlp(self, x: Node, first: str, second: str, gelu: str) -> Node:
        return self.linear(ops.gelu(self.linear(x, first), gelu), second)

    def split(self, x: Node, parts: int, batch: int = 1) -> list[Node]:
        """Queries, keys or values that lie side by side, each as (batch, heads, tokens, d)."""
        rows, width = x.shape
        shape = [batch, rows // batch, self.heads, width // parts // self.heads]
        return [
            ops.transpose(ops.reshape(part, shape, False), [0, 2, 1, 3])
            for part in ops.split(x, 1, parts).outputs()
        ]


def attention(queries: Node, keys: Node, values: Node) -> Node:
    batch, heads, tokens, depth = queries.shape
    logits = ops.multiply(ops.matmul(queries, keys, False, True), np.float32(depth**-0.5))
    mixed = ops.matmul(ops.softmax(logits, 3), values, False, False)
    return ops.reshape(ops.transpose(mixed, [0, 2, 1, 3]), [batch * tokens, heads * depth], False)


def _int8_product(x: Node, weight: Floats) -> Node:
    """`x @ weight.T`, with a scale for each token and each output, and no calibration.

    A few channels are a hundred times the others, and would leave those no bits. So both factors
    are first mixed by Hadamard matrices, which spreads the outliers and keeps the product.
    """
    mixing = _hadamard(math.gcd(MIXED_CHANNELS, weight.shape[1]))
    weight = (weight.reshape(-1, len(mixing)) @ mixing).reshape(weight.shape) / len(mixing)
    steps = abs(weight).max(axis=1, keepdims=True).clip(1e-20) / INT8_MAX
    codes = ops.constant((weight / steps).round().astype(np.int8))

    blocks = ops.matmul(ops.reshape(x, [-1, len(mixing)], False), mixing, False, False)
    x = ops.reshape(blocks, list(x.shape), False)
    largest = ops.add(ops.reduce_max(ops.absolute(x), [1], True), np.float32(1e-20))
    ends = np.float32(-(INT8_MAX + 1) / INT8_MAX), np.float32(1)
    rounded = ops.fake_quantize(x / largest, *ends, *ends, 256)
    return ops.matmul(rounded, ops.convert(codes, np.float32) * steps, False, True) * largest


def _hadamard(size: int) -> Floats:
    numbers = np.arange(size)
    return np.float32(-1) ** np.bitwise_count(numbers[:, None] & numbers)
