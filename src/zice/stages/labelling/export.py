"""Export labels and review decisions as Darwin Core."""

from pathlib import Path

from zice.config.study import STARTER, Publication
from zice.labelling.darwin_core.exporting import export_labels
from zice.labelling.model import SavedModel


def run(
    labels: Path, model: Path | None, outputs: list[Path], decisions: Path | None = None
) -> None:
    decided = [decisions] if decisions else []
    export_labels([labels], decided, SavedModel.load(model or STARTER), Publication(), outputs)
