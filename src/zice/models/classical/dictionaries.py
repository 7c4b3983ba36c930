"""CDL's objective, and its descent one block at a time. Classes and atoms are rows.

    |Ps - Zs D1|^2 + w |As - Zs D2|^2 + u (|Pu - Zu D1|^2 + w |Au - Zu D2|^2) + b |X - Y Ps|^2

P are visual prototypes, A class vectors and Z their shared codes, of seen and unseen classes. The
dictionaries D1 and D2 have atoms no longer than 1. w, u and b are the three `Weights`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from zice.arrays import Floats, Ints

RIDGE = 1e-8
START_PENALTY = 0.5


class Weights(NamedTuple):
    semantic_weight: float
    unseen_weight: float
    image_weight: float


@dataclass(frozen=True)
class State:
    """Seen classes come first."""

    prototypes: Floats  # (classes, d)
    codes: Floats  # (classes, atoms)
    visual: Floats  # (atoms, d)
    semantic: Floats  # (atoms, k)


def descend(
    sums: Floats, counts: Ints, vectors: Floats, weights: Weights, max_atoms: int
) -> Iterator[State]:
    """The state after each iteration, without end.

    `sums` (seen, d) and `counts` (seen,) are of the training images. `vectors` (classes, k) has
    the seen classes first. Each atom starts as one of the seen classes with the most images.
    """
    (on_vectors, on_unseen, on_images), seen = weights, len(counts)
    atoms = np.argsort(-counts, kind="stable")[:max_atoms]
    identity = np.eye(len(atoms))
    visual: Floats = sums[atoms] / counts[atoms, None]
    semantic = vectors[atoms]
    codes = vectors @ np.linalg.solve(semantic @ semantic.T + START_PENALTY * identity, semantic).T
    codes[atoms] = identity
    unseen = codes[seen:] @ visual
    shares = np.where(np.arange(len(vectors)) < seen, 1, on_unseen)[:, None]

    def encode(prototypes: Floats, described: Floats) -> Floats:
        gram = visual @ visual.T + on_vectors * semantic @ semantic.T + RIDGE * identity
        return (prototypes @ visual.T + on_vectors * described @ semantic.T) @ np.linalg.inv(gram)

    while True:
        own = (codes[:seen] @ visual + on_images * sums) / (1 + on_images * counts[:, None])
        codes = np.vstack([encode(own, vectors[:seen]), codes[seen:]])
        weighted = (codes * shares).T
        gram = weighted @ codes
        visual = fit_atoms(visual, gram, weighted @ np.vstack([own, unseen]))
        semantic = fit_atoms(semantic, gram, weighted @ vectors)
        codes[seen:] = encode(unseen, vectors[seen:])
        unseen = codes[seen:] @ visual
        yield State(np.vstack([own, unseen]), codes, visual, semantic)


def fit_atoms(start: Floats, gram: Floats, cross: Floats) -> Floats:
    """One sweep towards the D that minimises |T - Z D|^2, given Z'Z and Z'T."""
    atoms = start.copy()
    for row in np.flatnonzero(gram.diagonal()):
        moved = atoms[row] + (cross[row] - gram[row] @ atoms) / gram[row, row]
        atoms[row] = moved / max(1, np.sqrt(moved @ moved))
    return atoms
