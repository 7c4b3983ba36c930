"""Export labels and review decisions as Darwin Core."""

from pathlib import Path

from zice.labelling.darwin_core import identifications, write_darwin_core
from zice.labelling.model import SavedModel


def run(labels: Path, model: Path, outputs: list[Path], decisions: Path | None = None) -> None:
    history = identifications(labels, decisions, SavedModel.load(model))
    for output in outputs:
        write_darwin_core(history, output)
