"""Embed the verification set beside the prototypes, and measure how far it lies from them."""

from pathlib import Path

import pandas as pd

from zice.dataset.tables import DatasetFiles
from zice.storage.artifacts import save_table
from zice.study.maps import tsne
from zice.study.shift import compared_plates, first_guesses, fit_without, points_to_map


def run(
    dataset: DatasetFiles,
    verification: Path,
    runs: dict[str, Path],
    source: str | None,
    perplexity: float,
    iterations: int,
    prototype_map: Path,
    shift: Path,
) -> None:
    loaded = dataset.load()
    own, others = compared_plates(loaded, pd.read_parquet(verification), source)
    fits = {model: fit_without(source, folder) for model, folder in runs.items()}
    save_table(first_guesses(fits, loaded, own, others), shift)
    points, vectors = points_to_map(fits["paper"], loaded, own, others)
    points[["x", "y"]] = tsne(vectors, perplexity, iterations)
    save_table(points, prototype_map)
