"""Read the titles of files on Commons, and tell a plate from its derivatives."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

SHELF_MARK = re.compile(r"\bIZ(?:\d{8}|[A-Z]+\d+)|\bUBAINV\d+(?: \d{2,}){1,3}")
DATE = re.compile(r"(?:ca?\. ?)?[12]\d{3}(?: ?- ?[12]\d{3})?")
# What follows the collection's name is a shelf mark or an editor's remark.
ICONOGRAPHIA = re.compile(r".* - Iconographia Zoologica(?= -|$)")
EDITS = re.compile(r"[ -]*\((?:cropped|retouched|restored|edited|[a-z]+ background)[^)]*\)", re.I)


@dataclass(frozen=True)
class Title:
    file: str
    name: str
    date: str | None
    shelf_mark: str | None
    subject: str  # the title without what differs between a plate and its derivatives

    @property
    def is_scan(self) -> bool:
        return self.file.lower().endswith((".tif", ".tiff"))


def parse_title(title: str) -> Title:
    """`NAME - [PART -] DATE - Print - ... - SHELF MARK.tif`; in any other title, just a name."""
    file = title.removeprefix("File:").replace("_", " ")
    stem = EDITS.sub("", file.rsplit(".", 1)[0])
    name, *fields = (field.strip() for field in re.split(r" -(?= )", stem))
    mark, subject = SHELF_MARK.search(stem), ICONOGRAPHIA.match(stem)
    return Title(
        file,
        name,
        date=next(filter(DATE.fullmatch, fields), None),
        shelf_mark=mark[0] if mark else None,
        subject=subject[0] if subject else stem,
    )


def fold_derivatives(titles: Iterable[Title]) -> dict[Title, list[Title]]:
    """Each plate's original, with its derivatives.

    A TIFF without a shelf mark is a plate of its own, since it may bear a mark of an unknown form.
    Any other unmarked file is taken to derive from a plate of the same subject: to lose a plate
    does less harm than to have one on both sides of the split.
    """
    ranked = sorted(titles, key=_originals_first)
    firsts = {title.subject: title for title in reversed(ranked)}
    plates = defaultdict(list)
    for title in ranked:
        plate = title if title.shelf_mark or title.is_scan else firsts[title.subject]
        plates[plate.shelf_mark or plate.file].append(title)
    return {original: derivatives for original, *derivatives in plates.values()}


def _originals_first(title: Title) -> tuple[bool, bool, int, str]:
    return not title.shelf_mark, not title.is_scan, len(title.file), title.file
