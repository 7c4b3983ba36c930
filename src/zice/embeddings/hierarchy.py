"""Barz and Denzler's hierarchy embedding, in a sparse form with the same dot products.

Their similarity of two species is the share of levels at which they agree, and their embedding is
its n x n Cholesky factor. One column for each taxon gives the same similarities in O(n).
"""

import numpy as np
import pandas as pd
from scipy import sparse

from zice.arrays import Ints
from zice.ranks import LEVELS
from zice.taxonomy.tree import GAP, lineage_codes


def hierarchy_embedding(lineages: Ints) -> sparse.csr_array:
    """(classes, taxa), with unit rows.

    `lineages` is (classes, levels), the last level being the class itself.
    """
    count, levels = lineages.shape
    squared = np.full((count, levels), 1 / levels)
    named = lineages != GAP
    # Two gaps are not a shared taxon, so their weight goes to the species' own column.
    squared[:, -1] += (squared * ~named).sum(axis=1)
    starts = np.concatenate([[0], np.cumsum(lineages.max(axis=0, initial=GAP) + 1)])
    columns = (lineages + starts[:-1])[named]
    row_starts = np.concatenate([[0], np.cumsum(named.sum(axis=1))])
    return sparse.csr_array((np.sqrt(squared[named]), columns, row_starts), (count, starts[-1]))


def hierarchy_entries(classes: pd.DataFrame) -> pd.DataFrame:
    """The embedding as a table, with the taxon that each entry stands for."""
    codes = lineage_codes(classes)
    matrix = hierarchy_embedding(codes)
    rows, levels = (codes != GAP).nonzero()
    entries = {
        "row": rows,
        "column": matrix.indices,
        "weight": matrix.data,
        "rank": pd.Categorical.from_codes(levels, LEVELS),
        "taxon": classes[list(LEVELS)].to_numpy()[rows, levels],
    }
    return pd.DataFrame(entries)
