"""Gather the metrics of all models in one table."""

from pathlib import Path

import pandas as pd

from zice.storage.artifacts import save_table


def run(parts: list[Path], metrics: Path) -> None:
    save_table(pd.concat(map(pd.read_parquet, parts)), metrics)
