"""Tune a network on validation."""

from pathlib import Path

from zice.config.models import Prototypical
from zice.dataset.tables import Run
from zice.storage.artifacts import save_table
from zice.study.inputs import ModelInputFiles
from zice.study.tuning import tune


def run(
    settings: Prototypical, split_seed: int, trials: int, inputs: ModelInputFiles, tuning: Path
) -> None:
    save_table(tune(inputs.load().task(Run(split_seed)), settings, trials), tuning)
