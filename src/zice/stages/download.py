"""Fetch the images that are not on disk."""

from pathlib import Path

import pandas as pd

from zice.artifacts import save_table


def run(catalogue: Path, files: Path) -> None:
    table = pd.read_parquet(catalogue)
    problem = pd.Series("not downloaded", table.index, "str").where(table["path"].isna())
    save_table(table[["path"]].assign(problem=problem), files)
