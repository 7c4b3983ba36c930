"""A product with a layer's weights in int8, as part of an OpenVINO graph."""

import math
from functools import cache

import numpy as np

from zice.arrays import Floats
from zice.inference.runtime import Node, compiled, ops, ov

MIXED_CHANNELS = 32
INT8_MAX = 127
# Without VNNI, products are added in pairs into 16 bits. Mixed weights of this range seldom
# overflow them, and lose less that way than by being rounded to 7 bits.
NARROW_MAX = 88


def int8_product(x: Node, weight: Floats) -> Node:
    """`x @ weight.T`, with a scale for each token and each output, and no calibration.

    A few channels are a hundred times the others, and would leave those no bits. So both factors
    are first mixed by Hadamard matrices, which spreads the outliers and keeps the product.
    """
    mixing = _hadamard(math.gcd(MIXED_CHANNELS, weight.shape[1]))
    weight = (weight.reshape(-1, len(mixing)) @ mixing).reshape(weight.shape) / len(mixing)
    blocks = ops.matmul(ops.reshape(x, [-1, len(mixing)], False), mixing, False, False)
    x = ops.reshape(blocks, list(x.shape), False)
    largest = ops.add(ops.reduce_max(ops.absolute(x), [1], True), np.float32(1e-20))
    multiply = _by_convolution if lacks_vnni() else _by_matrix
    return multiply(x / largest, weight) * largest


@cache
def lacks_vnni() -> bool:
    """OpenVINO does not tell, so this tries whether the largest int8 values overflow."""
    ones = np.ones((MIXED_CHANNELS, MIXED_CHANNELS), np.float32)
    x = ops.parameter(ones.shape, np.float32)
    product = compiled(lambda: ov.Model([_by_matrix(x, ones)], [x]), exact=True)(ones)
    return not np.allclose(product, ones @ ones, rtol=0.05)


def _by_matrix(x: Node, weight: Floats) -> Node:
    return ops.matmul(_rounded(x), _rounded_weight(weight, INT8_MAX), False, True)


def _by_convolution(x: Node, weight: Floats) -> Node:
    """Without VNNI this is twice as fast as the matrix product, which is no faster than floats."""
    tokens, width = x.shape
    image = ops.transpose(ops.reshape(x, [1, tokens, 1, width], False), [0, 3, 1, 2])
    kernel = _rounded_weight(weight[:, :, None, None], NARROW_MAX)
    product = ops.convolution(_rounded(image), kernel, [1, 1], [0, 0], [0, 0], [1, 1])
    return ops.reshape(ops.transpose(product, [0, 2, 3, 1]), [tokens, len(weight)], False)


def _rounded(x: Node) -> Node:
    """Values from -1 to 1, in int8."""
    ends = np.float32(-(INT8_MAX + 1) / INT8_MAX), np.float32(1)
    return ops.fake_quantize(x, *ends, *ends, 256)


def _rounded_weight(weight: Floats, largest_code: int) -> Node:
    steps = abs(weight).max(axis=1, keepdims=True).clip(1e-20) / largest_code
    return ops.convert(ops.constant((weight / steps).round().astype(np.int8)), np.float32) * steps


def _hadamard(size: int) -> Floats:
    numbers = np.arange(size)
    return np.float32(-1) ** np.bitwise_count(numbers[:, None] & numbers)
