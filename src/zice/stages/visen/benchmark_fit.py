"""Tune and test every method on one split and one kind of features."""

import json
import logging
from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import Floats, unit_rows
from zice.config.classical import Cdl
from zice.config.visen import AttributeSetMethod
from zice.storage.artifacts import load_matrix, save_table
from zice.visen.fitting import View, over_iterations, tune_and_test
from zice.visen.splits import LEARNS_FROM

logger = logging.getLogger(__name__)


def run(
    split: str,
    name: str,
    methods: dict[str, AttributeSetMethod],
    cdl_iterations: int,
    seed: int,
    images: Path,
    roles: Path,
    sources: list[Path],
    tuning_features: list[Path],
    final_features: list[Path],
    scores: Path,
) -> None:
    table = pd.read_parquet(images).merge(pd.read_parquet(roles, filters=[("split", "=", split)]))
    vectors = {path.stem: load_matrix(path)[0] for path in sources}
    tuning = _view(table[table["role"].isin(LEARNS_FROM["final"])], tuning_features, vectors)
    final = _view(table, final_features, vectors)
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


def _view(images: pd.DataFrame, features: list[Path], sources: dict[str, Floats]) -> View:
    parts = [
        unit_rows(matrix[pd.Index(rows["file"]).get_indexer(images["file"])].astype(np.float32))
        for matrix, rows in map(load_matrix, features)
    ]
    return View(images, np.hstack(parts), sources)
