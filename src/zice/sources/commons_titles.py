"""Read the titles of files on Commons, and tell a plate from its derivatives."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

SHELF_MARK = re.compile(r"\bIZ(?:\d{8}|[A-Z]+\d+)|\bUBAINV\d+(?: \d{2,}){1,3}")
DATE = re.compile(r"(?:ca?\. ?)?[12]\d{3}(?: ?- ?[12]\d{3})?")
TIFF = re.compile(r"\.tiff?$", re.I)
EDITS = re.compile(r"[ -]*\((?:cropped|retouched|restored|edited|[a-z]+ background)[^)]*\)", re.I)


@dataclass(frozen=True)
class Title:
    file: str
    name: str
    date: str | None
    shelf_mark: str | None


def parse_title(title: str) -> Title:
    """`NAME - [PART -] DATE - Print - ... - SHELF MARK.tif`; in any other title, just a name."""
    file = title.removeprefix("File:").replace("_", " ")
    stem = EDITS.sub("", file.rsplit(".", 1)[0])
    name, *fields = (field.strip() for field in re.split(r" -(?= )", stem))
    mark = SHELF_MARK.search(stem)
    return Title(
        file,
        name,
        date=next(filter(DATE.fullmatch, fields), None),
        shelf_mark=mark[0] if mark else None,
    )


def fold_derivatives(titles: Iterable[Title]) -> dict[Title, list[Title]]:
    """Each plate's original, with the other files that bear its shelf mark.

    Distinct plates can share a name and date, so unmarked files are left to the reprint search.
    """
    plates = defaultdict(list)
    for title in sorted(
        titles, key=lambda one: (not TIFF.search(one.file), len(one.file), one.file)
    ):
        plates[title.shelf_mark or title.file].append(title)
    return {original: derivatives for original, *derivatives in plates.values()}
