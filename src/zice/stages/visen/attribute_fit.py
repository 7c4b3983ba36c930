"""Tune and test every method on one split and one kind of features."""

from pathlib import Path

import numpy as np
import pandas as pd

from zice.config.visen import AttributeSetMethod
from zice.storage.artifacts import save_matrix, save_table
from zice.visen.fitting import SplitData, score_methods
from zice.visen.splits import LEARNS_FROM, load_split


def run(
    split: str,
    name: str,
    methods: dict[str, AttributeSetMethod],
    cdl_iterations: int,
    seed: int,
    images: Path,
    roles: Path,
    embeddings: dict[str, Path],
    tuning_features: list[Path],
    final_features: list[Path],
    metrics: Path,
    scores: Path,
) -> None:
    table = load_split(images, roles, split)
    seen = table[table["role"].isin(LEARNS_FROM["final"])]
    tuning = SplitData.load(seen, tuning_features, embeddings)
    final = SplitData.load(table, final_features, embeddings)
    found, by_method = score_methods(tuning, final, methods, cdl_iterations, seed)
    save_table(found.assign(subset=split, features=name), metrics)
    rows = pd.DataFrame({"method": list(by_method)}).merge(table[["file"]], how="cross")
    save_matrix(np.vstack(list(by_method.values())), rows, scores)
