"""Store many vectors in few bytes, so that their dot products with typical images hardly change."""

from dataclasses import dataclass

import numpy as np
import scipy

from zice.arrays import Floats, Ints

UNTYPICAL_SHARE = 0.05  # of an image's squared length, which may lie in any direction
BLOCK = 512  # vectors, whose codes fit in the processor's cache as floats


@dataclass(frozen=True)
class Compressed:
    """Vectors that are restored by indexing, as in `compressed[:]`."""

    codes: Ints  # (axes, vectors)
    steps: Floats  # (axes,)
    basis: Floats  # (axes, d)
    mean: Floats  # (d,)

    def __getitem__(self, rows: Ints | slice) -> Floats:
        vectors = self.codes[:, rows].T.astype(np.float32) @ (self.basis * self.steps[:, None])
        vectors += self.mean
        return vectors


type Vectors = Floats | Compressed


def dot_products(images: Floats, vectors: Vectors) -> Floats:
    """(images, vectors). Compressed vectors are not restored: the images go to their axes."""
    if not isinstance(vectors, Compressed):
        return images @ vectors.T
    along = images @ vectors.basis.astype(np.float32).T * vectors.steps
    products = np.empty((len(images), vectors.codes.shape[1]), along.dtype)
    for start in range(0, products.shape[1], BLOCK):
        block = np.s_[:, start : start + BLOCK]
        np.matmul(along, vectors.codes[block].astype(along.dtype), out=products[block])
    products += (images @ vectors.mean)[:, None]
    return products


def compress(vectors: Floats, probes: Floats, error: float) -> Compressed:
    """Arrays that deflate well. A dot product with a row like `probes` is off by about `error`.

    This is transform coding: the vectors are rounded along their principal axes, in a metric in
    which distance is the error of such a dot product. Most axes then need only a bit or two.
    """
    size = vectors.shape[1]
    moments = probes.T.astype(np.float64) @ probes / len(probes)
    root = scipy.linalg.cholesky(moments + UNTYPICAL_SHARE / size * np.eye(size), lower=True)
    mean = vectors.mean(axis=0)
    stretched = (vectors - mean) @ root.astype(np.float32)
    axes = np.linalg.eigh((stretched.T @ stretched).astype(np.float64))[1].astype(np.float32)
    coordinates = axes.T @ stretched.T
    steps = np.maximum(error * (12 / size) ** 0.5, abs(coordinates).max(axis=1) / 127)
    codes = (coordinates / steps[:, None]).round().astype(np.int8)
    used = codes.any(axis=1)
    basis = scipy.linalg.solve_triangular(root.T, axes).T
    return Compressed(
        codes[used], steps[used].astype(np.float32), basis[used].astype(np.float16), mean
    )
