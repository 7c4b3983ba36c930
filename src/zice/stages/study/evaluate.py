"""Score one model's runs."""

from pathlib import Path

import pandas as pd

from zice.config.study import Plan
from zice.dataset.tables import DatasetFiles
from zice.storage.artifacts import save_table
from zice.study.protocol import score_fits
from zice.study.runs import load_fits


def run(
    model: str,
    plan: Plan,
    reliability: float,
    dataset: DatasetFiles,
    verification: Path,
    runs: Path,
    predictions: Path,
    metrics: Path,
) -> None:
    others = pd.read_parquet(verification)
    hits, results = score_fits(load_fits(runs), dataset.load(), others, plan, reliability)
    save_table(hits, predictions)
    save_table(results.assign(model=model)[["model", *results]], metrics)
