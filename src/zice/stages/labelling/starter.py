"""Cut the saved model down to a starter model."""

from pathlib import Path

from zice.labelling.starter import pack_starter


def run(model: Path, note: str, starter: Path) -> None:
    pack_starter(model, note, starter)
