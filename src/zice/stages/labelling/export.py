"""Export labels and review decisions as Darwin Core."""

from pathlib import Path

from zice.config.study import STARTER
from zice.labelling.darwin_core import identifications, write_darwin_core
from zice.labelling.model import SavedModel


def run(
    labels: Path, model: Path | None, outputs: list[Path], decisions: Path | None = None
) -> None:
    history = identifications(labels, decisions, SavedModel.load(model or STARTER))
    for output in outputs:
        write_darwin_core(history, output)
