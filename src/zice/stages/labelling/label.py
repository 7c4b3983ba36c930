"""Label scans, and write the table and the review page."""

import logging
from pathlib import Path

from zice.config.live import NetworkSettings
from zice.errors import ZiceError
from zice.images.views import BLANK
from zice.labelling.judge import CONTRADICTED
from zice.labelling.labeller import Labeller, open_reader
from zice.labelling.listing import list_scans
from zice.labelling.review import write_review
from zice.storage.atomic import save_text
from zice.storage.ownership import making_file, making_folder, record_of
from zice.storage.tables import read_lines, to_csv

logger = logging.getLogger(__name__)


def run(
    scans: list[str],
    model: Path | None,
    labels: Path,
    review: Path | None,
    cache: Path | None,
    top: int,
    within: str | None,
    candidates: Path | None,
    reliability: float | None,
    whole: bool = False,
    columns: dict[str, str] | None = None,
    network: NetworkSettings | None = None,
) -> None:
    reader = open_reader(model, cache)
    skip = [labels, record_of(labels), *filter(None, [model, review, candidates])]
    listed, kept_columns = list_scans(scans, reader.cache, skip, columns, network)
    names = read_lines(candidates) if candidates else None
    labeller = Labeller(reader, top, within, names, reliability)
    if labeller.model.synthetic:
        logger.warning("This model learnt from the synthetic demo; on real scans it means nothing.")
    labeller.label(listed, whole)
    with making_file(labels, "label"):
        save_text(to_csv(labeller.table(listed, kept_columns).round(8)), labels)
    if all(scan.problem not in (None, BLANK) for scan in listed):
        raise ZiceError(f"No file could be read. {listed[0].file}: {listed[0].problem}")
    if review:
        with making_folder(review, "label") as scratch:
            write_review(labeller, listed, scratch)
    verdicts = [figure.verdict for scan in listed for figure in scan.figures]
    if doubted := sum((verdict.withheld or "").startswith(CONTRADICTED) for verdict in verdicts):
        logger.warning("For %d figures %s; see `withheld`.", doubted, CONTRADICTED)
    read = [scan for scan in listed if not scan.problem]
    logger.warning(
        "Figures labelled: %d, of which with a safe answer: %d.\n"
        "Scans read: %d, of which without an animal: %d. Scans with a problem: %d.\nSee %s",
        sum(bool(verdict.shortlist) for verdict in verdicts),
        sum(bool(verdict.safe_taxon) for verdict in verdicts),
        len(read),
        sum(not any(figure.verdict.shortlist for figure in scan.figures) for scan in read),
        len(listed) - len(read),
        f"{labels} and {review / 'index.html'}" if review else labels,
    )
