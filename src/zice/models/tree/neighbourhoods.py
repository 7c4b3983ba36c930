"""Choose the species that are worth scoring, so that a large collection need not score all."""

from collections.abc import Iterator

import numpy as np

from zice.arrays import Floats, Ints
from zice.models.base import score_blocks
from zice.models.tree.posterior import group_sums
from zice.ranks import FAMILY

BLOCK = 256
MAX_SPECIES = 10_000  # for one block of images; a collection with no more is scored in full


def neighbourhoods(
    queries: Floats, labels: Ints, prototypes: Floats, lineages: Ints
) -> Iterator[tuple[Ints, Ints]]:
    """Blocks of queries that look alike, each with the species that are worth scoring.

    These are the families of their `labels`, and then those whose mean prototype suits one of them
    best. Both are row numbers, and the species keep their order.
    """
    if len(prototypes) <= MAX_SPECIES:
        for rows in np.array_split(np.arange(len(queries)), len(queries) // (4 * BLOCK) + 1):
            yield rows, np.arange(len(prototypes))
        return
    _, families, sizes = np.unique(
        lineages[:, : FAMILY + 1], axis=0, return_inverse=True, return_counts=True
    )
    means = group_sums(families, len(sizes)) @ prototypes / sizes[:, None].astype(np.float32)
    # Half precision will do to choose, and a large collection has millions of these.
    gaps = np.vstack(
        [np.float16(s.max(axis=1, keepdims=True) - s) for _, s in score_blocks(queries, means)]
    )
    order = np.argsort(gaps.argmin(axis=1), kind="stable")
    for rows in np.split(order, range(BLOCK, len(order), BLOCK)):
        own, nearest = families[labels[rows]], np.argsort(gaps[rows].min(axis=0), kind="stable")
        chosen = nearest[sizes[nearest].cumsum() - sizes[nearest] < MAX_SPECIES]
        yield rows, np.flatnonzero(np.isin(families, np.union1d(own, chosen)))
