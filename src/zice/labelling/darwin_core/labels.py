"""Read tables of labels back into scans and figures."""

import datetime
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from zice.errors import ZiceError
from zice.images.boxes import Box
from zice.labelling.decisions.acts import Lineage
from zice.labelling.decisions.taxa import RANKS
from zice.labelling.table import LABEL_COLUMNS, SAFE_COLUMNS
from zice.storage.tables import Table, given_table

Row = dict[str, str]

FOUR_NUMBERS = re.compile(r"(-?\d+)" + r"[,;.'\s]+(-?\d+)" * 3)


@dataclass(frozen=True, eq=False)
class LabelledFigure:
    box: Box | None  # None where the labels have no boxes
    cells: Row  # of its first row
    shortlist: list[Lineage]


@dataclass(frozen=True, eq=False)
class LabelledScan:
    file: str
    digest: str  # "" where the labels have none
    date: str  # of the labels
    record: Row  # the filled cells of the library's own columns
    figures: list[LabelledFigure]


def read_labels(tables: Iterable[Table]) -> tuple[list[LabelledScan], dict[str, set[str]]]:
    """The scans, and the digests that each file name has.

    An image counts once, or once for each `identifier` that it has. Its last labels count.
    """
    scans: dict[tuple[str, str], LabelledScan] = {}
    names: dict[str, set[str]] = {}
    for scan in (scan for table in tables for scan in _read(table)):
        key = scan.digest or scan.file, scan.record.get("identifier", "")
        if not scan.digest and key in scans:
            raise ZiceError(
                f"Two tables label `{scan.file}`, and have no `digest` to tell whether it is one "
                "image. Label the scans again, or export each table alone."
            )
        scans[key] = scan
        names.setdefault(scan.file, set()).add(scan.digest)
    numbered = {image for image, identifier in scans if identifier}
    kept = [scan for (image, number), scan in scans.items() if number or image not in numbered]
    # Labels without digests give way to newer ones.
    return [scan for scan in kept if scan.digest or not any(names[scan.file])], names


def _read(given: Table) -> Iterator[LabelledScan]:
    table = given_table(given, ["file"], *([column] for column in SAFE_COLUMNS))
    is_file = isinstance(given, Path)
    day = datetime.date.fromtimestamp(given.stat().st_mtime) if is_file else datetime.date.today()
    own = [column for column in table if column not in LABEL_COLUMNS]
    columns = [*LABEL_COLUMNS, *own]
    table = table.reindex(columns=columns).astype("str").fillna("")
    table = table[(table["problem"] == "") & (table["file"] != "")]
    scans: dict[tuple[str, str], dict[str, list[Row]]] = {}
    for cells in table.to_numpy().tolist():
        row = dict(zip(columns, cells, strict=True))
        scans.setdefault((row["file"], row["digest"]), {}).setdefault(row["box"], []).append(row)
    for (file, digest), boxes in scans.items():
        first = next(iter(boxes.values()))[0]
        # A page of text has a digest, and no figure.
        figures = [
            _figure(rows, given) for box, rows in boxes.items() if box or not _is_text(first)
        ]
        record = {column: first[column] for column in own if first[column]}
        yield LabelledScan(file, digest, day.isoformat(), record, figures)


def _is_text(row: Row) -> bool:
    return bool(row["digest"]) and not (row["figure"] or row["species"] or row["safe_taxon"])


def _figure(rows: list[Row], origin: Table) -> LabelledFigure:
    rows = sorted(rows, key=lambda row: (len(row["position"]), row["position"]))
    first, box = rows[0], _box(rows[0]["box"])
    if first["box"] and not box:
        raise ZiceError(
            f"{origin if isinstance(origin, Path) else 'Labels'}: the box `{first['box']}` on "
            f"`{first['file']}` is not `x,y,width,height`. Give the table as `zice label` wrote it."
        )
    shortlist = [tuple(row[rank] or None for rank in RANKS) for row in rows if row["kingdom"]]
    return LabelledFigure(box, first, shortlist)


def _box(text: str) -> Box | None:
    found = FOUR_NUMBERS.fullmatch(text)
    box = Box(*map(int, found.groups())) if found else None
    return box if box and box.width > 0 and box.height > 0 else None
