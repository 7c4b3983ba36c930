"""The terms that rest on images: the tree's posteriors from plates and photographs, and text."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve

from zice.arrays import Bools, Floats, Ints, unit_rows
from zice.config.models import Tree
from zice.models.base import Evidence
from zice.models.tree.posterior import Posterior, tree_posterior
from zice.models.tree.terms import Comparison, Terms
from zice.models.tree.whitening import Whitening, whitened
from zice.ranks import FAMILY
from zice.taxonomy.tree import GAP

COSINE_SCALE = 10  # brings weights near 1, so that one penalty suits them all
TEXT_PENALTY = 3.0
ALIGNMENT_PENALTY = 1.0
CARRIED_OVER = 0.6  # how much of a photograph holds for a plate, before anything is learnt


@dataclass(frozen=True)
class ImageTerms:
    terms: Terms  # of whitened images; the first is the cosine to the pooled posterior mean
    whiten: Whitening
    seen: Bools  # (classes,): has plates
    photographed: Bools


def image_terms(
    plates: Evidence,
    photographs: Evidence,
    classes: Ints,
    descriptions: dict[str, Floats],
    settings: Tree,
) -> ImageTerms:
    """`descriptions` are further class embeddings by name, such as `text`."""
    whiten, plate_features, photo_features = whitened(plates, photographs, settings.shrinkage)
    lineages = np.vstack([plates.lineages, photographs.lineages])
    taxa, rows = finest_pictured(classes, lineages)

    def posterior(features: Floats, lineages: Ints) -> Posterior:
        return tree_posterior(features, lineages, taxa, settings.variances)

    from_plates = posterior(plate_features, plates.lineages)
    from_photos = posterior(photo_features, photographs.lineages)
    seen, photographed = from_plates.observed[rows], from_photos.observed[rows]
    posteriors = {"plates": from_plates}
    if len(photo_features):
        if settings.align_photographs:
            paired = from_plates.observed & from_photos.observed
            means = from_photos.means[paired], from_plates.means[paired]
            photo_features = _align_photographs(photo_features, *means)
            from_photos = posterior(photo_features, photographs.lineages)
        both = posterior(np.vstack([plate_features, photo_features]), lineages)
        posteriors = {"pooled": both, "plates": from_plates, "photographs": from_photos}

    comparisons = []
    offsets: dict[str, np.ndarray] = {"seen": seen, "photographed": photographed}
    offsets["seen * photographed"] = seen & photographed
    for name, found in posteriors.items():
        length = np.linalg.norm(found.means, axis=1)[rows]
        scales = {"length": length, "seen": seen, "photographed": photographed}
        factors: dict[str, np.ndarray] = {f"{name}.cosine": np.ones(len(classes))}
        factors |= {f"{name}.cosine * {key}": scale for key, scale in scales.items()}
        comparisons.append(Comparison(COSINE_SCALE * unit_rows(found.means), rows, factors))
        offsets[f"{name}.length"] = length
        offsets[f"{name}.length * seen"] = length * seen
        offsets[f"{name}.variance"] = found.variances[rows]
    for name, described in descriptions.items():
        expected = _described_look(described, plate_features, plates.lineages, classes, settings)
        factors = {f"{name}.dot_product * unseen": ~seen}
        comparisons.append(Comparison(COSINE_SCALE * expected, np.arange(len(classes)), factors))
        offsets[f"{name}.squared_length * unseen"] = np.square(expected).sum(axis=1) * ~seen
    return ImageTerms(Terms(comparisons, offsets), whiten, seen, photographed)


def finest_pictured(classes: Ints, images: Ints) -> tuple[Ints, Ints]:
    """The distinct lineages that end where the images do, and each class's row among them.

    All species below such a taxon have one posterior, so it is computed once.
    """
    levels = np.arange(classes.shape[1])
    pictured = np.column_stack([np.isin(classes[:, n], images[:, n]) for n in levels])
    depth = ((pictured & (classes != GAP)) * (levels + 1)).max(axis=1, keepdims=True)
    taxa, rows = np.unique(np.where(levels < depth, classes, GAP), axis=0, return_inverse=True)
    return taxa, rows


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
    centred = unit_rows(described - described.sum(axis=0) / max(int(present.sum()), 1)) * present
    centred = centred.astype(np.float32)
    row_of = np.full(max(classes[:, -1].max(), lineages[:, -1].max()) + 2, GAP)
    row_of[classes[:, -1]] = np.arange(len(classes))
    rows = np.where(lineages[:, -1] == GAP, GAP, row_of[lineages[:, -1]])
    inputs = centred[rows] * (rows != GAP)[:, None]
    orders = lineages[:, :FAMILY]
    means = tree_posterior(plate_features, orders, orders, settings.variances[:FAMILY]).means
    gram = inputs.T @ inputs + TEXT_PENALTY * np.eye(inputs.shape[1], dtype=np.float32)
    return centred @ solve(gram, inputs.T @ (plate_features - means), assume_a="pos")
