"""The space of the tree model: differences within a family count less than those between."""

from dataclasses import dataclass

import numpy as np
import scipy

from zice.arrays import Floats, unit_rows
from zice.models.base import Evidence
from zice.models.tree.posterior import group_sums
from zice.ranks import FAMILY
from zice.taxonomy.tree import GAP


@dataclass(frozen=True)
class Whitening:
    centre: Floats  # (d,): the mean of the domain, plates or photographs
    matrix: Floats  # (d, d)

    def __call__(self, features: Floats) -> Floats:
        return unit_rows((unit_rows(features.astype(np.float32)) - self.centre) @ self.matrix)


def whitened(
    plates: Evidence, photographs: Evidence, shrinkage: float
) -> tuple[Whitening, Floats, Floats]:
    """The whitening of plates, and the features of each kind, less that kind's own centre."""
    matrix = whitening_matrix(plates, photographs, shrinkage)
    whiten, other = (Whitening(centre_of(kind.features), matrix) for kind in (plates, photographs))
    return whiten, whiten(plates.features), other(photographs.features)


def centre_of(features: Floats) -> Floats:
    return unit_rows(features.astype(np.float32)).sum(axis=0) / max(len(features), 1)


def whitening_matrix(plates: Evidence, photographs: Evidence, shrinkage: float) -> Floats:
    """The inverse root of the shrunken covariance within families.

    A family's plates come from several books, so this also discounts their styles.
    """
    residuals = np.vstack([_residuals(plates), _residuals(photographs)])
    covariance = residuals.T @ residuals
    identity = np.eye(len(covariance), dtype=np.float32)
    scale = np.trace(covariance) / len(covariance) or 1
    shrunken = (1 - shrinkage) * covariance / scale + shrinkage * identity
    return scipy.linalg.solve_triangular(scipy.linalg.cholesky(shrunken), identity)


def _residuals(evidence: Evidence) -> Floats:
    """Each image less the mean of its family, or zero where the family is a gap."""
    features = unit_rows(evidence.features.astype(np.float32))
    families = evidence.lineages[:, FAMILY]
    _, group, sizes = np.unique(families, return_inverse=True, return_counts=True)
    means = group_sums(group, len(sizes)) @ features / sizes[:, None].astype(np.float32)
    return (features - means[group]) * (families != GAP)[:, None]
