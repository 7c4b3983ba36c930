"""Label scans, and write the table and the review page."""

import logging
from dataclasses import replace
from pathlib import Path

from zice.atomic import save_text
from zice.labelling.labeller import Labeller, find_scans
from zice.report.review import check_folder, write_review
from zice.tables import read_lines, to_csv

logger = logging.getLogger(__name__)


def run(
    scans: list[Path],
    model: Path,
    labels: Path,
    review: Path | None,
    cache: Path,
    top: int,
    within: str | None,
    candidates: Path | None,
    reliability: float | None,
) -> None:
    if review:
        check_folder(review)
    locations = find_scans(scans, skip=[labels, model, *filter(None, [review, candidates])])
    labeller = Labeller(
        model, top, within, read_lines(candidates) if candidates else None, reliability
    )
    if labeller.model.synthetic:
        logger.warning("This model learnt from the synthetic demo; on real scans it means nothing.")
    found = labeller.scans(locations)
    results = [scan if review else replace(scan, features=None) for scan in found]
    save_text(to_csv(labeller.table(results).round(8)), labels)
    if review:
        write_review(labeller, results, review, cache)
    logger.warning(
        "Labelled %d scans, %d with a safe answer; %d files have a problem. See %s",
        sum(not scan.problem for scan in results),
        sum(bool(scan.safe_taxon) for scan in results),
        sum(bool(scan.problem) for scan in results),
        f"{labels} and {review / 'index.html'}" if review else labels,
    )
