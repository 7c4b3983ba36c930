"""Gather an attribute set's scores, and name the `best` of each split by its validation top-1."""

from pathlib import Path

import pandas as pd

from zice.storage.artifacts import save_table
from zice.visen.protocol import with_best

FIRST_COLUMNS = ["model", "split_seed", "seed", "setting", "subset", "metric", "value"]


def run(parts: list[Path], main_split: str, seed: int, metrics: Path) -> None:
    """`subset` is the split; the rows of `main_split` are also there as `all`."""
    scores = with_best(pd.concat(map(pd.read_parquet, parts), ignore_index=True))
    scores = pd.concat([scores, scores[scores["subset"] == main_split].assign(subset="all")])
    scores = scores.assign(split_seed=seed, seed=seed)
    save_table(scores[[*FIRST_COLUMNS, *scores.columns.difference(FIRST_COLUMNS)]], metrics)
