"""A score as a weighted sum of terms.

A term is either the image's dot product with one of the species' vectors, times a number of the
species, or such a number alone. The numbers say how far each vector can be trusted, which keeps
species with different kinds of evidence comparable.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from zice.arrays import Floats, Ints
from zice.storage.compression import Vectors, dot_products

Weights = Mapping[str, float]  # by the name of each term


@dataclass(frozen=True)
class Comparison:
    """Vectors to compare an image with. Many classes may share one."""

    vectors: Vectors  # (n, d)
    rows: Ints  # (classes,): each class's row of `vectors`
    factors: dict[str, np.ndarray]  # a term for each: what multiplies the dot product, (classes,)


@dataclass(frozen=True)
class Terms:
    comparisons: list[Comparison]
    offsets: dict[str, np.ndarray]  # a term for each, (classes,)

    @property
    def names(self) -> list[str]:
        return [*(name for part in self.comparisons for name in part.factors), *self.offsets]

    def dot_products(self, images: Floats) -> list[Floats]:
        """For each comparison, (images, its vectors). Shared vectors are multiplied once."""
        distinct = {id(part.vectors): part.vectors for part in self.comparisons}
        products = {key: dot_products(images, vectors) for key, vectors in distinct.items()}
        return [products[id(part.vectors)] for part in self.comparisons]

    def values(self, products: list[Floats], columns: Ints) -> Floats:
        """(images, columns, terms), for each image's own choice of classes."""
        values = []
        for part, product in zip(self.comparisons, products, strict=True):
            chosen = np.take_along_axis(product, part.rows[columns], axis=1)
            values += [chosen * factor[columns] for factor in part.factors.values()]
        values += [offset[columns] for offset in self.offsets.values()]
        return np.stack(values, axis=-1, dtype=np.float32)

    def scores(self, products: list[Floats], weights: Weights) -> Floats:
        """(images, classes). A term without a weight does not count."""
        total = np.tile(_weighted(self.offsets, weights), (len(products[0]), 1))
        for part, product in zip(self.comparisons, products, strict=True):
            if weights.keys() & part.factors.keys():
                total += product.take(part.rows, axis=1) * _weighted(part.factors, weights)
        return total

    def prototypes(self, weights: Weights, classes: Ints | slice = slice(None)) -> Floats:
        """(classes, d + 1): the weighted terms as one vector for each class, its offset last."""
        total = sum(
            part.vectors[part.rows[classes]] * _weighted(part.factors, weights)[classes, None]
            for part in self.comparisons
        )
        return np.column_stack([total, _weighted(self.offsets, weights)[classes]])


def _weighted(terms: dict[str, np.ndarray], weights: Weights) -> Floats:
    parts = [weights.get(name, 0) * values.astype(np.float32) for name, values in terms.items()]
    return np.sum(parts, axis=0, dtype=np.float32)
