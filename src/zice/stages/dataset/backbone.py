"""Index a GBIF backbone dump."""

import shutil
from pathlib import Path

from zice.taxonomy.backbone import open_dump


def run(dump: Path, cache: Path, backbone: Path) -> None:
    shutil.copyfile(open_dump(dump, cache).path, backbone)
