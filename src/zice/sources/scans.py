"""Find scans in folders, and spell their locations: a file, a page of it, a region of that."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from zice.storage.ownership import RECORD, holds_outputs

# Written by operating systems, file servers, picture viewers and ZICE, and never a scan.
CLUTTER_FILES = re.compile(
    r"\.DS_Store|\._.*|\.git|(eh)?Thumbs\.db|desktop\.ini|\.directory|\.picasa\.ini|Icon\r"
    rf"|.*{re.escape(RECORD)}",
    re.I,
)
# Hidden folders, and those that hold thumbnails, deleted files or snapshots under a visible name.
CLUTTER_FOLDERS = re.compile(
    r"\..*|__MACOSX|@eaDir|@__thumb|.*\.lrdata|[#@]recycle|\$RECYCLE\.BIN|RECYCLE[RD]"
    r"|Network Trash Folder|[#~]snapshot|@Recently-Snapshot|@sharesnap"
    r"|System Volume Information|lost\+found",
    re.I,
)
LOCATION = re.compile(
    r"(?P<file>.+)#(?=[px])(?:page=(?P<page>[1-9]\d{0,8})(?:&(?=x)|\Z))?"
    r"(?:xywh=(?P<box>\d{1,9}(?:,\d{1,9}){3})(?:&rotate=(?P<rotation>0|90|180|270))?)?",
    re.DOTALL,
)


class Location(NamedTuple):
    """`book.pdf#page=3&xywh=10,20,300,400&rotate=90`, of which all but the file is optional."""

    file: str
    page: int | None = None
    box: tuple[int, ...] | None = None  # x, y, width and height, in the scan's own pixels
    rotation: int = 0  # degrees clockwise, after the cut

    @classmethod
    def parse(cls, location: str) -> Location:
        """A file whose own name looks like a location is that file."""
        found = LOCATION.fullmatch(location)
        if not found or os.path.lexists(_on_disk(location)):
            return cls(location)
        page = int(found["page"]) if found["page"] else None
        box = tuple(map(int, found["box"].split(","))) if found["box"] else None
        return cls(found["file"], page, box, int(found["rotation"] or 0))

    @property
    def path(self) -> Path:
        return Path(_on_disk(self.file))

    def __str__(self) -> str:
        parts = [f"page={self.page}"] if self.page else []
        if self.box:
            parts.append("xywh=" + ",".join(map(str, self.box)))
            parts += [f"rotate={self.rotation}"] if self.rotation else []
        return f"{self.file}#{'&'.join(parts)}" if parts else self.file


def walk(folder: Path) -> Iterator[Path]:
    """Every file below a folder, in a stable order, then any folder that cannot be opened.

    Linked folders are entered once, and ZICE's own review pages and results not at all.
    """
    visited: set[str] = set()
    failures: list[OSError] = []
    for parent, folders, files in os.walk(folder, followlinks=True, onerror=failures.append):
        real = os.path.realpath(parent)
        if real in visited or (visited and holds_outputs(Path(parent), files)):
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not CLUTTER_FOLDERS.fullmatch(name))
        yield from (Path(parent, n) for n in sorted(files) if not CLUTTER_FILES.fullmatch(n))
    yield from (Path(failure.filename) for failure in failures)


def split_page(location: str) -> tuple[Path, int]:
    """The file and the page of a location, which is the first where it names none."""
    parsed = Location.parse(location)
    return parsed.path, parsed.page or 1


def region_location(location: str, box: Sequence[int], rotation: int = 0) -> str:
    """A box in a scan's own pixels, turned clockwise. It replaces any region of `location`."""
    x, y, width, height = map(int, box)
    inside = max(x, 0), max(y, 0), max(width + min(x, 0), 0), max(height + min(y, 0), 0)
    return str(Location.parse(location)._replace(box=inside, rotation=rotation % 360))


def page_location(file: str, page: int) -> str:
    """The reverse of `split_page`."""
    return f"{file}#page={page}" if page > 1 else file


def is_address(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def printable(path: os.PathLike[str] | str) -> str:
    """A file name as text. Bytes that are not UTF-8 show as escapes."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def _on_disk(name: str) -> str:
    """The reverse of `printable`."""
    if "\\x" not in name or os.path.lexists(name):
        return name
    return re.sub(r"\\x([89a-f][0-9a-f])", lambda m: os.fsdecode(bytes.fromhex(m[1])), name)
