"""List the plates whose caption is probably wrong."""

from pathlib import Path

from zice.config.models import Tree
from zice.labelling.mislabels import likely_mislabelled
from zice.storage.atomic import save_text
from zice.storage.tables import to_csv
from zice.study.inputs import ModelInputFiles


def run(settings: Tree, inputs: ModelInputFiles, mislabelled: Path) -> None:
    save_text(to_csv(likely_mislabelled(inputs.load(), settings).round(3)), mislabelled)
