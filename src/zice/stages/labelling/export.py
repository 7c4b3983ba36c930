"""Export labels and review decisions as Darwin Core."""

from pathlib import Path

from zice.config.publication import Publication
from zice.config.study import STARTER
from zice.labelling.darwin_core.exporting import export_labels
from zice.labelling.model import SavedModel


def run(
    labels: list[Path],
    decisions: list[Path],
    model: Path | None,
    publication: Publication,
    outputs: list[Path],
    cache: Path,
) -> None:
    export_labels(labels, decisions, SavedModel.load(model or STARTER), publication, outputs, cache)
