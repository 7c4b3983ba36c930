"""Read tables of decisions of either format, also after a spreadsheet has saved them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from zice.errors import ZiceError
from zice.images.boxes import Box
from zice.labelling.decisions.acts import (
    CORRECTED,
    DECISIONS,
    NAMINGS,
    SKIPPED,
    UNDONE,
    WRONG,
    Act,
    Place,
)
from zice.sources.dates import iso_dates, utc_times
from zice.storage.atomic import save_text
from zice.storage.tables import Table, given_table, read_table, read_text
from zice.taxonomy.homonyms import SEPARATOR

FORMAT = 2
COLUMNS = [
    *("file", "name", "rank", "decision", "identified_by", "date", "scan", "format"),
    *("digest", "figure", "box", "rotation", "redrawn_box", "lineage", "time", "id", "replaces"),
]
# A spreadsheet would take `10,1200,300,400` for a number, and save it as `101,200,300,400`.
BOX = re.compile(r"x(\d+) y(\d+) w([1-9]\d*) h([1-9]\d*)")


def read_acts(tables: Iterable[Table]) -> list[Act]:
    """Each act once, however many tables hold it, from the oldest."""
    acts: dict[tuple[str, ...], Act] = {}
    for number, table in enumerate(tables):
        for row, act in enumerate(_read(table)):
            twin = acts.setdefault(_identity(act), act)
            # A spreadsheet may have cut the seconds off one copy.
            kept = max(twin, act, key=lambda act: act.time)
            acts[_identity(act)] = replace(
                kept, places=twin.places | act.places, rows=twin.rows | {number: row}
            )
    # The page exports an act again once it has a digest, or the name of who made it.
    converted = {key for act in acts.values() if act.digest for key in _in_format_1(act)}
    signed = {key[1:] for key, act in acts.items() if act.id and act.identified_by}
    return sorted(
        (
            act
            for key, act in acts.items()
            if (act.digest or converted.isdisjoint(_in_format_1(act)))
            and (act.identified_by or key[1:] not in signed)
        ),
        key=lambda act: act.order,
    )


def _identity(act: Act) -> tuple[str, ...]:
    """Rows with one `id` that say different things were edited, and both count."""
    place = (act.digest,) if act.digest else (act.place.file, act.place.scan)
    which = (act.id,) if act.id else (str(act.box), act.date, act.time)
    return act.identified_by.casefold(), act.decision, act.name.casefold(), *place, *which


def _in_format_1(act: Act) -> set[tuple[str, ...]]:
    said = act.identified_by.casefold(), act.date, act.name.casefold()
    return {(place.scan, *said) for place in act.places}


def _read(given: Table) -> Iterator[Act]:
    path = given if isinstance(given, Path) else None
    origin = path or "The table of decisions"
    table = _table(given).reindex(columns=COLUMNS).astype("str")
    table["date"], table["time"] = (
        iso_dates(table["date"], origin),
        utc_times(table["time"], origin),
    )
    for column in ("rank", "decision", "digest"):
        table[column] = table[column].str.lower()
    for row in table.fillna("").to_dict("records"):
        try:
            yield _act(row, path)
        except ValueError as error:
            scan = row["scan"] or row["file"]
            raise ZiceError(f"{origin}, in a row on `{scan}`: {error}") from None


def _table(given: Table) -> pd.DataFrame:
    """Files may be joined. If one of format 1 comes first, its header is too short for the rest."""
    required = ["file", "scan", "digest"], ["name"]
    if isinstance(given, Path) and given.suffix.lower() == ".csv":
        first, *rest = read_text(given).splitlines(keepends=True) or [""]
        start = first.rstrip() + ","
        if longer := next((line for line in rest if line.startswith(start) and start != ","), None):
            with TemporaryDirectory() as folder:
                save_text("".join([longer, *rest]), widened := Path(folder, given.name))
                return read_table(widened, *required)
    return given_table(given, *required)


def _act(row: dict[str, str], path: Path | None) -> Act:
    name, decision = _tidy(row["name"]), _tidy(row["decision"])
    version = _whole_number(row, "format", 1)
    if version > FORMAT:
        raise ValueError("it comes from a newer release of ZICE. Upgrade to read it.")
    if decision and decision not in DECISIONS:
        raise ValueError(f"`decision` is `{decision}`, and must be one of: {', '.join(DECISIONS)}.")
    if name and (not decision or (decision == SKIPPED and version == 1)):
        decision = CORRECTED
    elif not name and decision in ("", *NAMINGS):
        decision = SKIPPED
    elif name and decision not in (*NAMINGS, WRONG, UNDONE):
        raise ValueError(f"`{name}` is given with `{decision}`. Clear it, or write `{CORRECTED}`.")
    if version > 1 and not row["digest"] and decision not in (SKIPPED, UNDONE):
        raise ValueError("`digest` is empty. Export the decisions from the review page again.")
    if (rotation := _whole_number(row, "rotation", 0)) % 90:
        raise ValueError(f"`rotation` is `{row['rotation']}`, and must be 0, 90, 180 or 270.")
    place = Place(row["scan"] or row["file"], row["file"] or row["scan"], str(path or ""))
    return Act(
        decision=decision,
        name=name,
        rank=row["rank"],
        above=tuple(filter(None, map(_tidy, row["lineage"].split(SEPARATOR.strip())))),
        identified_by=_tidy(row["identified_by"]),
        date=row["date"],
        time=row["time"],
        places=frozenset([place]),
        digest=row["digest"],
        figure=row["figure"],
        box=_box(row, "box") or _box(row, "redrawn_box"),
        redrawn_box=_box(row, "redrawn_box"),
        rotation=rotation,
        id=row["id"],
        replaces=tuple(row["replaces"].split()),
    )


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())


def _box(row: dict[str, str], column: str) -> Box | None:
    found = BOX.fullmatch(_tidy(row[column]).lower())
    if row[column] and not found:
        raise ValueError(f"`{column}` is `{row[column]}`, and must be like `x10 y20 w300 h400`.")
    return Box(*map(int, found.groups())) if found else None


def _whole_number(row: dict[str, str], column: str, least: int) -> int:
    """A spreadsheet may save the number as `1.0` or `1,00`. A blank cell means `least`."""
    number = pd.to_numeric((row[column] or str(least)).replace(",", "."), errors="coerce")
    if not (number >= least and float(number).is_integer()):
        raise ValueError(f"`{column}` is `{row[column]}`, and must be a whole number.")
    return int(number)
