"""Open a model that the run does not fit, and fetch its encoder for jobs without a network."""

from pathlib import Path

from zice.config.study import STARTER
from zice.labelling.model import SavedModel
from zice.storage.atomic import save_text


def run(model: Path | None, encoder: Path) -> None:
    save_text(f"{SavedModel.load(model or STARTER).weights}\n", encoder)
