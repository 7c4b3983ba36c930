"""Label the listed scans, and write the table and the review page."""

from pathlib import Path

from zice.labelling.labeller import Labeller, open_reader
from zice.labelling.scan_table import load_scans
from zice.labelling.writing import write_labels
from zice.storage.tables import read_lines


def run(
    scans: Path,
    model: Path | None,
    labels: Path,
    review: Path,
    cache: Path,
    top: int,
    within: str | None,
    candidates: Path | None,
    reliability: float,
    whole: bool,
) -> None:
    names = read_lines(candidates) if candidates else None
    labeller = Labeller(open_reader(model, cache), top, within, names, reliability)
    write_labels(labeller, *load_scans(scans), whole, labels, review)
