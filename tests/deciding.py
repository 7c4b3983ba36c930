"""Tables of labels and of decisions, written by hand as ZICE and its review page write them."""

import hashlib
import re
from itertools import count

import pandas as pd

from zice.labelling.table import LABEL_COLUMNS

BIRDS = "Chordata > Aves"
TAXA = {  # the rank, and the lineage above
    "Aves": ("class", "Chordata"),
    "Corvidae": ("family", f"{BIRDS} > Passeriformes"),
    "Laridae": ("family", f"{BIRDS} > Charadriiformes"),
    "Pica pica": ("species", f"{BIRDS} > Passeriformes > Corvidae > Pica"),
    "Corvus corax": ("species", f"{BIRDS} > Passeriformes > Corvidae > Corvus"),
    "Alca torda": ("species", f"{BIRDS} > Charadriiformes > Alcidae > Alca"),
}
COLUMNS = [
    *("file", "name", "rank", "decision", "identified_by", "date", "scan", "format", "digest"),
    *("figure", "box", "rotation", "redrawn_box", "lineage", "time", "id", "replaces"),
]
BOX = "0,0,200,100"
_numbers = count()


def digest_of(content):
    return hashlib.sha256(content if isinstance(content, bytes) else content.encode()).hexdigest()


def act(by, what, scan="a.jpg", rejected=None, replaces=(), **cells):
    """A row of format 2, later than any made before. `what` is a name or another decision."""
    name, number = rejected or (what if what[0].isupper() else ""), next(_numbers)
    rank, lineage = TAXA.get(name, ("", ""))
    time = pd.Timestamp("2027-03-13 09:00") + pd.Timedelta(seconds=number)
    row = {"file": f"/gone/{scan}", "scan": scan, "digest": digest_of(scan), "box": BOX}
    row |= {"name": name, "rank": rank, "lineage": lineage, "identified_by": by}
    row |= {"decision": "corrected" if what == name else what, "format": 2, "rotation": 0}
    row |= {"date": "2027-03-13", "time": f"{time.isoformat()}.250Z", "id": f"a{number}"}
    row |= {"replaces": " ".join(other["id"] for other in replaces)} | cells
    return row | {column: lettered(row.get(column, "")) for column in ("box", "redrawn_box")}


def lettered(box):
    """A box of the labels, as decisions give it."""
    return re.sub(r"(\d+),(\d+),(\d+),(\d+)", r"x\1 y\2 w\3 h\4", box)


def old_act(by, name, scan="a.jpg", date="2027-03-13", **cells):
    """A row of format 1."""
    row = {column: act(by, name, scan)[column] for column in COLUMNS[:8]}
    return row | {"date": date, "format": 1} | cells


def decisions(*acts):
    return pd.DataFrame(acts, columns=COLUMNS)


def label(scan="a.jpg", safe="Corvidae", **cells):
    """The first row of a figure, whose first guess is a magpie."""
    lineage = ["Animalia", *TAXA["Pica pica"][1].split(" > ")]
    row = dict(zip(LABEL_COLUMNS, [scan, 1, "Pica pica", 0.4, *lineage], strict=False))
    if safe:
        row |= {"safe_rank": TAXA[safe][0], "safe_taxon": safe, "safe_probability": 0.95}
    return row | {"digest": digest_of(scan), "figure": 1, "box": BOX, "rotation": 0} | cells


def labels(*rows):
    table = pd.DataFrame(rows)
    return table.reindex(columns=[*LABEL_COLUMNS, *table.columns.difference(LABEL_COLUMNS)])


def saved(table, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_csv(path, index=False)
    return path
