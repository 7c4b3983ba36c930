"""List the plates whose caption is probably wrong."""

from pathlib import Path

from zice.config.models import Tree
from zice.labelling.mislabels import likely_mislabelled
from zice.storage.atomic import save_text
from zice.storage.tables import to_csv
from zice.study.inputs import ModelInputFiles


def run(settings: Tree, mislabelled: Path, **files: object) -> None:
    table = likely_mislabelled(ModelInputFiles.model_validate(files).load(), settings)
    save_text(to_csv(table.round(3)), mislabelled)
