"""An attribute set's `best`: the average of the configurations that lead on validation classes.

A configuration is one method on one kind of features.
"""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import Floats, unit_rows
from zice.storage.artifacts import load_matrix
from zice.visen.protocol import results_table, split_results

MAX_AVERAGED = 3  # on CUB's validation classes, two or three beat one, and more do worse


def best_metrics(
    metrics: pd.DataFrame, scores: Mapping[str, Path], images: pd.DataFrame
) -> pd.DataFrame:
    """The rows of `best` for one split. `scores` has a file for each kind of features."""
    validation = metrics.query("setting == 'validation'")
    leaders = validation.nlargest(MAX_AVERAGED, "value")
    members = [
        standardised(_method_scores(scores[features], method))
        for features, method in zip(leaders["features"], leaders["method"], strict=True)
    ]
    results = split_results(np.mean(members, axis=0), images)
    chosen = json.dumps({"averaged": leaders["model"].tolist()})
    return results_table(results).assign(model="best", chosen=chosen)


def standardised(scores: Floats) -> Floats:
    """Each image's scores with mean 0 and standard deviation 1, or all 0 if they are equal."""
    return unit_rows(scores - scores.mean(axis=1, keepdims=True)) * np.sqrt(scores.shape[1])


def _method_scores(file: Path, method: str) -> Floats:
    matrix, rows = load_matrix(file)
    return matrix[rows["method"] == method]
