"""Label scans, and write the table and the review page."""

import logging
from dataclasses import replace
from pathlib import Path

from zice.errors import ZiceError
from zice.images.views import BLANK
from zice.labelling.judge import NO_ANIMAL
from zice.labelling.labeller import Labeller, find_captioned
from zice.labelling.old_names.captions import CONTRADICTED
from zice.labelling.review import write_review
from zice.sources.scans import printable
from zice.storage.atomic import save_text
from zice.storage.ownership import making_file, making_folder, record_of
from zice.storage.tables import read_lines, to_csv

logger = logging.getLogger(__name__)


def run(
    scans: list[Path],
    model: Path | None,
    labels: Path,
    review: Path | None,
    cache: Path,
    top: int,
    within: str | None,
    candidates: Path | None,
    reliability: float | None,
) -> None:
    skip = [labels, record_of(labels), *filter(None, [model, review, candidates])]
    locations, catalogue = find_captioned(scans, skip)
    labeller = Labeller(
        model, top, within, read_lines(candidates) if candidates else None, reliability, cache
    )
    if labeller.model.synthetic:
        logger.warning("This model learnt from the synthetic demo; on real scans it means nothing.")
    found = labeller.scans(locations)
    if not review:
        found = (s if s.location in catalogue.index else replace(s, features=None) for s in found)
    results = labeller.with_captions(found, catalogue)
    with making_file(labels, "label"):
        save_text(to_csv(labeller.table(results, catalogue).round(8)), labels)
    if all(scan.problem not in (None, BLANK) for scan in results):
        first = results[0]
        raise ZiceError(f"No file could be read. {printable(first.location)}: {first.problem}")
    if review:
        with making_folder(review, "label") as scratch:
            write_review(labeller, results, scratch, cache)
    if doubted := sum((s.verdict.withheld or "").startswith(CONTRADICTED) for s in results):
        logger.warning("For %d scans %s; see `withheld`.", doubted, CONTRADICTED)
    logger.warning(
        "Labelled %d scans, %d with a safe answer and %d without an animal; "
        "%d files have a problem. See %s",
        sum(not scan.problem for scan in results),
        sum(bool(scan.verdict.safe_taxon) for scan in results),
        sum(scan.verdict.withheld == NO_ANIMAL for scan in results),
        sum(bool(scan.problem) for scan in results),
        f"{labels} and {review / 'index.html'}" if review else labels,
    )
