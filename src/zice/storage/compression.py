"""Store many vectors in few bytes, so that their dot products with typical images hardly change."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from zice.arrays import Floats

UNTYPICAL_SHARE = 0.05  # of an image's squared length, which may lie in any direction


def compress(vectors: Floats, probes: Floats, error: float) -> dict[str, np.ndarray]:
    """Arrays that deflate well. A dot product with a row like `probes` is off by about `error`.

    This is transform coding: the vectors are rounded along their principal axes, in a metric in
    which distance is the error of such a dot product. Most axes then need only a bit or two.
    """
    size = vectors.shape[1]
    moments = probes.T.astype(np.float64) @ probes / len(probes)
    root = cholesky(moments + UNTYPICAL_SHARE / size * np.eye(size), lower=True)
    mean = vectors.mean(axis=0)
    stretched = (vectors - mean) @ root.astype(np.float32)
    axes = np.linalg.eigh((stretched.T @ stretched).astype(np.float64))[1].astype(np.float32)
    coordinates = axes.T @ stretched.T
    steps = np.maximum(error * (12 / size) ** 0.5, abs(coordinates).max(axis=1) / 127)
    codes = (coordinates / steps[:, None]).round().astype(np.int8)
    used = codes.any(axis=1)
    basis = solve_triangular(root.T, axes).T
    return {
        "codes": codes[used],
        "steps": steps[used].astype(np.float32),
        "basis": basis[used].astype(np.float16),
        "mean": mean,
    }


def decompress(codes: np.ndarray, steps: Floats, basis: Floats, mean: Floats) -> Floats:
    vectors = codes.T.astype(np.float32) @ (basis * steps[:, None])
    vectors += mean
    return vectors
