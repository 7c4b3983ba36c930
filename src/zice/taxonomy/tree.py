"""Lineages as integer codes, the form in which models and metrics see the tree."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from zice.arrays import Ints
from zice.ranks import LEVELS

GAP = -1


def lineage_codes(table: pd.DataFrame) -> Ints:
    """(rows, levels): codes from 0 within each level, and `GAP` where a rank is missing.

    A taxon is its name and all above it, so homonyms in different groups stay apart.
    """
    codes = np.full((len(table), len(LEVELS)), GAP)
    path = np.zeros(len(table), np.int64)
    for level, rank in enumerate(LEVELS):
        names, distinct = pd.factorize(table[rank])
        path, _ = pd.factorize(path * (len(distinct) + 1) + names + 1)
        named = names != GAP
        codes[named, level] = pd.factorize(path[named])[0]
    return codes


def finest_taxon(table: pd.DataFrame) -> pd.Series:
    """The name of the finest level that each row fills."""
    finest = table[LEVELS[-1]]
    for rank in reversed(LEVELS[:-1]):
        finest = finest.fillna(table[rank])
    return finest


def distinct_taxa(table: pd.DataFrame, ranks: Sequence[str]) -> pd.DataFrame:
    """A row for each taxon of `ranks`, which run from the kingdom down. Finer ranks are null."""
    return pd.concat(
        table[list(ranks[:depth])].dropna(subset=rank).drop_duplicates()
        for depth, rank in enumerate(ranks, 1)
    )
