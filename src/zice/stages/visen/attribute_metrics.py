"""Gather an attribute set's metrics, and add those of each split's `best`."""

from pathlib import Path

import pandas as pd

from zice.evaluation.metrics import METRIC_COLUMNS
from zice.storage.artifacts import save_table
from zice.visen.best import best_metrics
from zice.visen.splits import load_split


def run(
    parts: list[Path],
    scores: dict[str, dict[str, Path]],
    images: Path,
    roles: Path,
    main_split: str,
    seed: int,
    metrics: Path,
) -> None:
    """`scores` is by split, then features.

    `subset` is the split; the rows of `main_split` are also there as `all`.
    """
    table = pd.concat(map(pd.read_parquet, parts), ignore_index=True)
    table = table.assign(model=table["method"] + "-" + table["features"])
    best = []
    for split, files in scores.items():
        rows, listed = table[table["subset"] == split], load_split(images, roles, split)
        best.append(best_metrics(rows, files, listed).assign(subset=split))
    table = pd.concat([table, *best]).astype({"dimensions": "Int64"})
    table = pd.concat([table, table[table["subset"] == main_split].assign(subset="all")])
    table = table.assign(split_seed=seed, seed=seed)
    save_table(table[[*METRIC_COLUMNS, *table.columns.difference([*METRIC_COLUMNS])]], metrics)
