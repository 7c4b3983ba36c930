"""List the plates whose caption is probably wrong."""

from pathlib import Path

from zice.atomic import save_text
from zice.config.models import Tree
from zice.experiments.material import MaterialFiles
from zice.experiments.mislabels import likely_mislabelled
from zice.tables import to_csv


def run(settings: Tree, mislabelled: Path, **files: object) -> None:
    table = likely_mislabelled(MaterialFiles.model_validate(files).load(), settings)
    save_text(to_csv(table.round(3)), mislabelled)
