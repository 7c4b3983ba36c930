"""The layers of a transformer as an OpenVINO graph, in floats or in int8.

Tokens are the rows of a matrix, and those of a batch follow each other.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from zice.arrays import Floats
from zice.inference.checkpoint import EPSILON
from zice.inference.int8 import int8_product
from zice.inference.runtime import Node, ops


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
        product = int8_product(x, weight) if self.int8 else ops.matmul(x, weight, False, True)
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
