"""Task 1: classify and map the plates of the largest families."""

from pathlib import Path

from zice.dataset.tables import DatasetFiles
from zice.ranks import LEVELS
from zice.storage.artifacts import save_table
from zice.study.features import Features
from zice.study.maps import largest_families, svm_predictions, tsne


def run(
    dataset: DatasetFiles, features: Path, perplexity: float, iterations: int, families: Path
) -> None:
    plates = largest_families(dataset.load())[["digest", *LEVELS]]
    if len(plates):
        points = Features.load(features).of(plates)
        plates["predicted"] = svm_predictions(points, plates["family"])
        plates[["x", "y"]] = tsne(points, perplexity, iterations)
    save_table(plates, families)
