"""The kinds of evidence that the tree model weighs for each species.

A score is a weighted sum of terms. A term is either the image's dot product with one of the
species' vectors, times a number of the species, or such a number alone. The numbers say how far
each vector can be trusted, which keeps species with and without photographs comparable.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve

from zice.arrays import Bools, Floats, Ints, unit_rows
from zice.config.models import Tree
from zice.models.base import Evidence
from zice.models.tree.posterior import Posterior, tree_posterior
from zice.models.tree.whitening import FAMILY, Whitening, centre_of, whitening_matrix
from zice.taxonomy.tree import GAP

COSINE_SCALE = 10  # brings weights near 1, so that one penalty suits them all
TEXT_PENALTY = 3.0
ALIGNMENT_PENALTY = 1.0
CARRIED_OVER = 0.6  # how much of a photograph holds for a plate, before anything is learnt


@dataclass(frozen=True)
class Terms:
    """The terms of the score, for every class."""

    names: list[str]  # in the order of the weights: the columns of `factors`, then of `offsets`
    whiten: Whitening
    vectors: list[Floats]  # each (classes, d)
    factors: list[Floats]  # for each of `vectors`, (classes, k): one column for each term
    offsets: Floats  # (classes, k)
    seen: Bools  # (classes,): has plates
    photographed: Bools

    def values(self, features: Floats, columns: Ints) -> Floats:
        """(images, columns, terms), for each image's own choice of classes."""
        images = self.whiten(features)
        parts = [
            np.take_along_axis(images @ vectors.T, columns, 1)[..., None] * factors[columns]
            for vectors, factors in zip(self.vectors, self.factors, strict=True)
        ]
        return np.concatenate([*parts, self.offsets[columns]], axis=-1)

    def prototypes(self, weights: Floats) -> Floats:
        """(classes, d + 1): the weighted terms as one vector for each class, its offset last."""
        sizes = [factors.shape[1] for factors in self.factors]
        *shares, of_offsets = np.split(weights.astype(np.float32), np.cumsum(sizes))
        total = np.zeros_like(self.vectors[0])
        for vectors, factors, share in zip(self.vectors, self.factors, shares, strict=True):
            total += vectors * (factors * share).sum(1, keepdims=True)
        return np.hstack([total, (self.offsets * of_offsets).sum(1, keepdims=True)])

    def plain_weights(self) -> Floats:
        """The weights that score by the cosine to the posterior mean alone."""
        return np.eye(len(self.names))[0] * 2


def embed(whiten: Whitening, features: Floats) -> Floats:
    """(images, d + 1), to multiply with `Terms.prototypes`."""
    return np.hstack([whiten(features), np.ones((len(features), 1), np.float32)])


def gather_terms(
    plates: Evidence,
    photographs: Evidence,
    classes: Ints,
    descriptions: dict[str, Floats],
    settings: Tree,
) -> Terms:
    """`descriptions` are further class embeddings by name, such as `text`."""
    matrix = whitening_matrix(plates, photographs, settings.shrinkage)
    whiten = Whitening(centre_of(plates.features), matrix)
    plate_features = whiten(plates.features)
    photo_features = Whitening(centre_of(photographs.features), matrix)(photographs.features)

    def posterior(features: Floats, lineages: Ints) -> Posterior:
        return tree_posterior(features, lineages, classes, settings.variances)

    from_plates = posterior(plate_features, plates.lineages)
    from_photos = posterior(photo_features, photographs.lineages)
    seen, photographed = from_plates.observed, from_photos.observed
    posteriors = {"plates": from_plates}
    if len(photo_features):
        if settings.align_photographs:
            paired = seen & photographed
            means = from_photos.means[paired], from_plates.means[paired]
            photo_features = _align_photographs(photo_features, *means)
            from_photos = posterior(photo_features, photographs.lineages)
        lineages = np.vstack([plates.lineages, photographs.lineages])
        both = posterior(np.vstack([plate_features, photo_features]), lineages)
        posteriors = {"pooled": both, "plates": from_plates, "photographs": from_photos}

    vectors, factors = [], []
    offsets: dict[str, np.ndarray] = {"seen": seen, "photographed": photographed}
    offsets["seen * photographed"] = seen & photographed
    for name, found in posteriors.items():
        length = np.linalg.norm(found.means, axis=1)
        vectors.append(unit_rows(found.means))
        scales = {"length": length, "seen": seen, "photographed": photographed}
        scaled = {f"{name}.cosine * {key}": scale for key, scale in scales.items()}
        factors.append({f"{name}.cosine": np.ones(len(classes)), **scaled})
        offsets[f"{name}.length"] = length
        offsets[f"{name}.length * seen"] = length * seen
        offsets[f"{name}.variance"] = found.variances
    for name, described in descriptions.items():
        expected = _described_look(described, plate_features, plates.lineages, classes, settings)
        vectors.append(expected)
        factors.append({f"{name}.dot_product * unseen": ~seen})
        offsets[f"{name}.squared_length * unseen"] = np.square(expected).sum(axis=1) * ~seen
    return Terms(
        names=[name for columns in (*factors, offsets) for name in columns],
        whiten=whiten,
        vectors=vectors,
        factors=[COSINE_SCALE * _stacked(columns) for columns in factors],
        offsets=_stacked(offsets),
        seen=seen,
        photographed=photographed,
    )


def _stacked(columns: dict[str, np.ndarray]) -> Floats:
    return np.column_stack(list(columns.values())).astype(np.float32)


def _align_photographs(photo_features: Floats, in_photographs: Floats, in_plates: Floats) -> Floats:
    """Move photo features towards plate features, by a map fitted on species that have both."""
    start, end = unit_rows(in_photographs), unit_rows(in_plates)
    gram = start.T @ start + ALIGNMENT_PENALTY * np.eye(start.shape[1], dtype=np.float32)
    change = solve(gram, start.T @ (end - CARRIED_OVER * start), assume_a="pos")
    return unit_rows(CARRIED_OVER * photo_features + photo_features @ change)


def _described_look(
    described: Floats, plate_features: Floats, lineages: Ints, classes: Ints, settings: Tree
) -> Floats:
    """How each species should differ from its order, by ridge regression on its description."""
    present = described.any(axis=1, keepdims=True)
    centred = unit_rows(described - described.sum(axis=0) / max(present.sum(), 1)) * present
    centred = centred.astype(np.float32)
    row_of = np.full(max(classes[:, -1].max(), lineages[:, -1].max()) + 2, GAP)
    row_of[classes[:, -1]] = np.arange(len(classes))
    rows = np.where(lineages[:, -1] == GAP, GAP, row_of[lineages[:, -1]])
    inputs = centred[rows] * (rows != GAP)[:, None]
    orders = lineages[:, :FAMILY]
    means = tree_posterior(plate_features, orders, orders, settings.variances[:FAMILY]).means
    gram = inputs.T @ inputs + TEXT_PENALTY * np.eye(inputs.shape[1], dtype=np.float32)
    return centred @ solve(gram, inputs.T @ (plate_features - means), assume_a="pos")
