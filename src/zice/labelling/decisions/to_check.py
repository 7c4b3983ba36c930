"""The list of decisions that need a curator's attention."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from zice.labelling.decisions.acts import Act
from zice.labelling.decisions.figures import DecidedFigure

logger = logging.getLogger(__name__)

CONFLICT = "people disagree"
OTHER_BOX = "someone else has redrawn the decided box"
NOT_LABELLED = "the scan is not in the labels"
NOT_FOUND = "the scan was not found"
REPLACED = "the scan has been replaced"
NAME_TAKEN = "the scan has been replaced, or is of another batch"
OLD_LABELS = "the labels have no digests"
NO_SUCH_FIGURE = "the rejected box is no longer a figure"
NOT_ONE_FIGURE = "the decision is on a whole scan, which is not one figure"
NAME_OF_SEVERAL = "the decision has no digest, and several scans have its file's name"
UNKNOWN_NAME = "the name is not known"
SHARED_IDENTIFIER = "several scans have one identifier"
DECIDE_AGAIN = "Decide on it again in the review page."
SETTLE = "Load everyone's decisions into the review page, decide again, and export them."
ADVICE = {
    CONFLICT: SETTLE,
    OTHER_BOX: SETTLE,
    NOT_LABELLED: "If it belongs in this export, give its labels too.",
    NOT_FOUND: "Add the folder that holds it to `illustrations.decided_scans`.",
    REPLACED: "Another image lies in its place. Label and review that one, or restore this one.",
    NAME_TAKEN: "Another image has its name. Review that one, or give this one's labels too.",
    OLD_LABELS: "Label the scans again with this release.",
    NO_SUCH_FIGURE: DECIDE_AGAIN,
    NOT_ONE_FIGURE: "Decide on each figure in the review page, or label with `--whole`.",
    NAME_OF_SEVERAL: "Load it into the review page of its own batch, and export it again.",
    UNKNOWN_NAME: "Correct the name, or give the model that made the labels.",
    SHARED_IDENTIFIER: "Give each its own. Until then, `occurrenceID` ends in the scan's digest.",
}


class Problem(NamedTuple):
    problem: str  # a key of `ADVICE`
    scan: str
    figure: str = ""
    details: str = ""
    tables: str = ""  # of decisions
    digest: str = ""
    box: str = ""

    @classmethod
    def of(cls, problem: str, acts: Sequence[Act], scan: str | None = None) -> Problem:
        last = acts[-1]
        details = (f"{act}: {act.unknown}" if problem == UNKNOWN_NAME else str(act) for act in acts)
        tables = "; ".join(sorted({place.table for act in acts for place in act.places} - {""}))
        return cls(
            problem,
            scan or last.place.scan,
            last.figure,
            "; ".join(details),
            tables,
            last.digest,
            str(last.box or ""),
        )


def of_each(problem: str, figures: Iterable[DecidedFigure]) -> list[Problem]:
    """For the figures on which an opinion stands."""
    return [Problem.of(problem, acts) for figure in figures if (acts := figure.merged.standing)]


def conflicts(figures: Iterable[DecidedFigure], scan: str | None = None) -> list[Problem]:
    merged = (figure.merged for figure in figures if figure.merged.conflict)
    return [Problem.of(OTHER_BOX if m.on_other_box else CONFLICT, m.standing, scan) for m in merged]


def problem_table(problems: Iterable[Problem]) -> pd.DataFrame:
    """The most pressing first."""
    ranked = sorted(
        problems, key=lambda row: (row[0] == NOT_LABELLED, ADVICE[row[0]] != SETTLE, row)
    )
    table = pd.DataFrame(ranked, columns=Problem._fields, dtype="str")
    table.insert(4, "what_to_do", table["problem"].map(ADVICE))
    return table


def report(problems: Sequence[Problem], listed_in: Path | None) -> None:
    if problems:
        examples = {row.problem: row.scan for row in sorted(problems, reverse=True)}
        counts = Counter(row.problem for row in problems).most_common()
        lines = (f"\n  {n:,} where {problem}, such as {examples[problem]}" for problem, n in counts)
        logger.warning("To check%s:%s", f", in {listed_in}" if listed_in else "", "".join(lines))
