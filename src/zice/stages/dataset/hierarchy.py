"""Embed the classes by their place in the taxonomy."""

from pathlib import Path

import pandas as pd

from zice.embeddings.hierarchy import hierarchy_embedding
from zice.storage.artifacts import save_table
from zice.taxonomy.ranks import LEVELS
from zice.taxonomy.tree import GAP, lineage_codes


def run(classes: Path, embedding: Path) -> None:
    table = pd.read_parquet(classes)
    codes = lineage_codes(table)
    matrix = hierarchy_embedding(codes)
    rows, levels = (codes != GAP).nonzero()
    entries = {
        "row": rows,
        "column": matrix.indices,
        "weight": matrix.data,
        "rank": pd.Categorical.from_codes(levels, LEVELS),
        "taxon": table[list(LEVELS)].to_numpy()[rows, levels],
    }
    save_table(pd.DataFrame(entries), embedding)
