"""The hierarchy embedding, against a dense similarity matrix and LAPACK's Cholesky."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.inputs import named, random_tree
from benchmarks.measure import Bench, Row, compare, measure, paired
from zice.arrays import Floats, Ints
from zice.embeddings.hierarchy import hierarchy_embedding
from zice.ranks import LEVELS
from zice.taxonomy.tree import lineage_codes


def rows(bench: Bench) -> Iterator[Row]:
    for case, species in (("hierarchy-small", 500), ("hierarchy", 7920)):
        sides = (partial(measure, side, species) for side in (ours, baseline))
        yield from compare(case, *paired(bench, *sides))
    yield from compare("hierarchy-2-million", measure(ours, 2_000_000))


def ours(species: int) -> Callable[[], object]:
    table = named(random_tree(species))
    return lambda: hierarchy_embedding(lineage_codes(table)).shape


def baseline(species: int) -> Callable[[], object]:
    table = named(random_tree(species))
    return lambda: (
        dense_embedding(np.column_stack([pd.factorize(table[r])[0] for r in LEVELS])).shape
    )


def dense_embedding(codes: Ints) -> Floats:
    return np.linalg.cholesky(sum(taxa[:, None] == taxa for taxa in codes.T) / 6)
