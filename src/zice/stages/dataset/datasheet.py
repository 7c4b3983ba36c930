"""Describe the dataset folder, so that it can be deposited as it is."""

import json
from pathlib import Path

from zice.report.datasheet import datasheet as describe
from zice.report.results import Results
from zice.storage.atomic import save_text
from zice.storage.cache import file_digests

FORMAT = 1


def run(
    results: Results, contents: list[Path], cache: Path, datasheet: Path, manifest: Path
) -> None:
    names = (file.relative_to(datasheet.parent).as_posix() for file in contents)
    checksums = dict(zip(names, file_digests(contents, cache), strict=True))
    save_text(describe(results, checksums), datasheet)
    save_text(json.dumps({"format": FORMAT, "sha256": checksums}, indent=2), manifest)
