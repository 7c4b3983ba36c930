"""Find and encode the figures of one shard of the scans, for the cache to keep."""

from pathlib import Path

import pandas as pd

from zice.labelling.labeller import open_reader
from zice.labelling.scan_table import load_scans
from zice.storage.artifacts import save_table


def run(scans: Path, shard: int, model: Path | None, whole: bool, cache: Path, read: Path) -> None:
    own, _ = load_scans(scans, shard)
    open_reader(model, cache).read(own, whole)
    rows = [(scan.file, scan.problem) for scan in own]
    save_table(pd.DataFrame(rows, columns=["file", "problem"], dtype="str"), read)
