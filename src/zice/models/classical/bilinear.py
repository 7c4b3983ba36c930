"""ESZSL's and SAE's normal equations, in the bases that make them diagonal."""

from dataclasses import dataclass
from typing import Self

from scipy import sparse

from zice.arrays import Floats
from zice.models.classical.prepared import PreparedTask, principal_axes


@dataclass(frozen=True)
class Diagonalised:
    """With these, each point of a grid costs one division instead of one solve."""

    class_values: Floats  # (r,): the eigenvalues a of the classes' scatter
    class_axes: Floats  # (k, r): its eigenvectors P
    image_values: Floats  # (q,): the eigenvalues b of X X'
    image_axes: Floats  # (d, q): its eigenvectors Q
    cross: Floats  # (r, q): P' S X' Q, where S holds each image's class vector

    @classmethod
    def of(cls, prepared: PreparedTask, class_weights: Floats) -> Self:
        """The classes' scatter is A diag(`class_weights`) A'."""
        seen = prepared.vectors[prepared.seen]
        class_values, class_axes = principal_axes(sparse.diags_array(class_weights**0.5) @ seen)
        image_values, image_axes = principal_axes(prepared.images)
        cross = (seen @ class_axes).T @ (prepared.sums @ image_axes)
        return cls(class_values, class_axes, image_values, image_axes, cross)
