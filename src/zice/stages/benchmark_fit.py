"""Tune and test every method on one split and one kind of features."""

import json
import logging
from pathlib import Path

import pandas as pd

from zice.artifacts import load_matrix, save_table
from zice.config.benchmark import BenchmarkMethod
from zice.config.classical import Cdl
from zice.experiments.benchmark import View, over_iterations, tune_and_test

logger = logging.getLogger(__name__)


def run(
    split: str,
    name: str,
    methods: dict[str, BenchmarkMethod],
    cdl_iterations: int,
    seed: int,
    images: Path,
    roles: Path,
    sources: list[Path],
    tuning_features: Path,
    final_features: Path,
    scores: Path,
) -> None:
    table = pd.read_parquet(images).merge(pd.read_parquet(roles, filters=[("split", "=", split)]))
    vectors = {path.stem: load_matrix(path)[0] for path in sources}
    tuning, final = (
        View(files.merge(table), matrix, vectors)
        for matrix, files in map(load_matrix, (tuning_features, final_features))
    )
    rows = []
    for method, settings in methods.items():
        results, details = tune_and_test(tuning, final, settings, seed)
        logger.info("%s: %s", method, details)
        if isinstance(settings, Cdl):
            results |= over_iterations(final, settings, details["chosen"], cdl_iterations)
        chosen = json.dumps(details.get("chosen", details))
        for setting, metrics in results.items():
            rows += [(method, chosen, setting, *item) for item in metrics.items()]
    found = pd.DataFrame(rows, columns=["method", "chosen", "setting", "metric", "value"])
    save_table(
        found.assign(subset=split, features=name, dimensions=final.features.shape[1]), scores
    )
