"""Group the images of one engraving, across illustrations, photographs and the verification set."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from zice.images.reprints import find_reprints
from zice.storage.artifacts import load_matrix


def group_engravings(
    images: dict[str, Path], matches: dict[str, Path], sketches: dict[str, Path], cache: Path
) -> pd.DataFrame:
    """`digest, engraving` of each usable image. The files are given by kind of image."""
    tables, matrices = [], []
    for kind, file in images.items():
        names = pd.read_parquet(matches[kind], columns=["species", "kingdom"])
        table = pd.read_parquet(file).join(names).query("problem.isna()")
        matrix, rows = load_matrix(sketches[kind])
        matrices.append(matrix[pd.Index(rows["digest"]).get_indexer(table["digest"])])
        tables.append(table.assign(wanted=table["kingdom"].notna() & (kind == "illustrations")))
    table = pd.concat(tables, ignore_index=True)
    table = table.sort_values(["digest", "wanted"], ascending=[True, False])
    table = table.drop_duplicates("digest")
    matrix = np.vstack(matrices)[table.index]
    pairs = find_reprints(table, matrix, table["wanted"].to_numpy(), cache)
    graph = coo_array((np.ones(len(pairs)), tuple(pairs.T)), (len(table), len(table)))
    groups = connected_components(graph, directed=False)[1] if len(table) else []
    # The first is the least. For "min" of text, pandas lends its arrays to Arrow's threads, and one
    # that lets go of them while Python exits aborts the process.
    table["engraving"] = table["digest"].groupby(np.asarray(groups)).transform("first")
    return table[["digest", "engraving"]]
