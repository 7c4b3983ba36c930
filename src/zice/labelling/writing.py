"""Label listed scans, write their table and review page, and say what was found."""

import logging
from pathlib import Path

from zice.labelling.judge import CONTRADICTED
from zice.labelling.labeller import Labeller
from zice.labelling.review import write_review
from zice.labelling.scans import NothingRead, Scan
from zice.storage.atomic import atomic
from zice.storage.ownership import making_file, making_folder
from zice.storage.tables import to_csv

logger = logging.getLogger(__name__)

BLOCK = 5000  # scans, whose rows are in memory at a time
# A browser holds all the figures of a page, and its folder a large picture of each scan.
MAX_REVIEWED = 50_000


def write_labels(
    labeller: Labeller,
    scans: list[Scan],
    columns: list[str],
    whole: bool,
    labels: Path,
    review: Path | None,
) -> None:
    """`columns` are those of the scans' records."""
    if labeller.model.synthetic:
        logger.warning("This model learnt from the synthetic demo; on real scans it means nothing.")
    labeller.label(scans, whole)
    has_failed = all(scan.is_unread for scan in scans)
    # A drive that is not mounted must not cost the labels of an earlier run.
    if not (has_failed and labels.is_file()):
        with making_file(labels, "label"):
            _write_table(labeller, scans, columns, labels)
    if has_failed:
        raise NothingRead(scans[0])
    if review:
        if len(scans) > MAX_REVIEWED:
            logger.warning(
                "The review page shows only the first %d scans. For others, run `zice label "
                "--review` on their folder or catalogue; they are not encoded again.",
                MAX_REVIEWED,
            )
        with making_folder(review, "label") as scratch:
            write_review(labeller, scans[:MAX_REVIEWED], scratch)
    _summarise(scans, f"{labels} and {review / 'index.html'}" if review else str(labels))


def _write_table(labeller: Labeller, scans: list[Scan], columns: list[str], labels: Path) -> None:
    with atomic(labels) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        for start in range(0, len(scans), BLOCK):
            table = labeller.table(scans[start : start + BLOCK], columns)
            file.write(to_csv(table.round(8), header=not start))


def _summarise(scans: list[Scan], outputs: str) -> None:
    verdicts = [figure.verdict for scan in scans for figure in scan.figures]
    if doubted := sum((verdict.withheld or "").startswith(CONTRADICTED) for verdict in verdicts):
        logger.warning("For %d figures %s; see `withheld`.", doubted, CONTRADICTED)
    read = [scan for scan in scans if not scan.problem]
    logger.warning(
        "Figures labelled: %d, of which with a safe answer: %d.\n"
        "Scans read: %d, of which without an animal: %d. Scans with a problem: %d.\nSee %s",
        sum(bool(verdict.shortlist) for verdict in verdicts),
        sum(bool(verdict.safe_taxon) for verdict in verdicts),
        len(read),
        sum(not any(figure.verdict.shortlist for figure in scan.figures) for scan in read),
        len(scans) - len(read),
        outputs,
    )
