"""Group the images of one engraving, across illustrations, photographs and the verification set."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from zice.images.reprints import find_reprints
from zice.storage.artifacts import load_matrix, save_table


def run(
    images: list[Path], matches: list[Path], sketches: list[Path], cache: Path, engravings: Path
) -> None:
    """The first of each list is the illustrations'."""
    tables, matrices = [], []
    for number, files in enumerate(zip(images, matches, sketches, strict=True)):
        table = pd.read_parquet(files[0]).join(pd.read_parquet(files[1])[["species", "kingdom"]])
        table = table[table["problem"].isna()]
        matrix, rows = load_matrix(files[2])
        matrices.append(matrix[pd.Index(rows["digest"]).get_indexer(table["digest"])])
        tables.append(table.assign(wanted=table["kingdom"].notna() & (number == 0)))
    table = pd.concat(tables, ignore_index=True).sort_values(
        ["digest", "wanted"], ascending=[True, False]
    )
    table = table.drop_duplicates("digest")

    pairs = find_reprints(
        table, np.vstack(matrices)[table.index], table["wanted"].to_numpy(), cache
    )
    graph = coo_array((np.ones(len(pairs)), tuple(pairs.T)), (len(table), len(table)))
    groups = connected_components(graph, directed=False)[1] if len(table) else []
    table["engraving"] = table["digest"].groupby(np.asarray(groups)).transform("min")
    save_table(table[["digest", "engraving"]], engravings)
