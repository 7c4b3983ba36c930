"""The table of labels."""

from collections.abc import Iterator

import pandas as pd

from zice.labelling.judge import NO_ANIMAL_FOUND
from zice.labelling.scans import Scan
from zice.ranks import LINEAGE
from zice.storage.tables import beside

SAFE_COLUMNS = ["safe_rank", "safe_taxon", "safe_probability"]
VERDICT_COLUMNS = [*SAFE_COLUMNS, "content", "withheld", "caption_species"]
LABEL_COLUMNS = [
    *("file", "position", "species", "probability", *LINEAGE, *SAFE_COLUMNS, "problem", "english"),
    *("digest", "figure", "box", "rotation", "content", "withheld", "caption", "caption_species"),
]
TYPES = (
    dict.fromkeys(LABEL_COLUMNS, "str")
    | dict.fromkeys(["position", "figure", "rotation"], "Int64")
    | dict.fromkeys(["probability", "safe_probability"], "float")
)


def label_table(scans: list[Scan], candidates: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """A row for each candidate of each figure, then the `columns` of its scan's record."""
    rows = [(number, row) for number, scan in enumerate(scans) for row in _rows(scan)]
    table = pd.DataFrame([row for _, row in rows]).join(candidates.reset_index(drop=True), on="row")
    records = pd.DataFrame([scan.record for scan in scans], range(len(scans)), columns, dtype="str")
    return beside(
        table.reindex(columns=LABEL_COLUMNS).astype(TYPES),
        records.drop(columns="name", errors="ignore").iloc[[number for number, _ in rows]],
    )


def _rows(scan: Scan) -> Iterator[dict[str, object]]:
    """`row` is the candidate's."""
    shared: dict[str, object] = {
        "file": scan.file,
        "digest": scan.digest,
        "problem": scan.problem,
        "row": -1,
    }
    shared["caption"] = scan.record.get("name")
    if not scan.figures:
        yield shared if scan.problem else shared | {"content": "text", "withheld": NO_ANIMAL_FOUND}
    for figure in scan.figures:
        verdict = figure.verdict
        own = shared | {column: getattr(verdict, column) for column in VERDICT_COLUMNS}
        own |= {"figure": figure.number, "box": str(figure.box), "rotation": figure.rotation}
        own["caption"] = figure.caption
        if not verdict.shortlist:
            yield own
        entries = zip(verdict.shortlist, verdict.probabilities, strict=True)
        for position, (row, probability) in enumerate(entries, 1):
            yield own | {"row": row, "position": position, "probability": probability}
