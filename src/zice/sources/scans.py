"""Find scans in folders."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

# Written by operating systems, file servers and picture viewers, and never a scan.
CLUTTER_FILES = re.compile(
    r"\.DS_Store|\._.*|\.git|(eh)?Thumbs\.db|desktop\.ini|\.directory|\.picasa\.ini|Icon\r", re.I
)
# Hidden folders, and those that hold thumbnails, deleted files or snapshots under a visible name.
CLUTTER_FOLDERS = re.compile(
    r"\..*|__MACOSX|@eaDir|@__thumb|.*\.lrdata|[#@]recycle|\$RECYCLE\.BIN|RECYCLE[RD]"
    r"|Network Trash Folder|[#~]snapshot|@Recently-Snapshot|@sharesnap"
    r"|System Volume Information|lost\+found",
    re.I,
)


def walk(folder: Path) -> Iterator[Path]:
    """Every file below a folder, in a stable order, then any folder that cannot be opened.

    Linked folders are entered once.
    """
    visited = set()
    failures: list[OSError] = []
    for parent, folders, files in os.walk(folder, followlinks=True, onerror=failures.append):
        real = os.path.realpath(parent)
        if real in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not CLUTTER_FOLDERS.fullmatch(name))
        yield from (Path(parent, n) for n in sorted(files) if not CLUTTER_FILES.fullmatch(n))
    yield from (Path(failure.filename) for failure in failures)


def split_page(location: str) -> tuple[Path, int]:
    """`book.tif#page=3` is the third page of `book.tif`; any other location is a first page."""
    if "\\x" in location and not os.path.lexists(location):  # written by `printable`
        location = re.sub(
            r"\\x([89a-f][0-9a-f])", lambda m: os.fsdecode(bytes.fromhex(m[1])), location
        )
    found = re.fullmatch(r"(.+)#page=([1-9]\d*)", location, re.DOTALL)
    if found and not os.path.lexists(location):
        return Path(found[1]), int(found[2])
    return Path(location), 1


def page_location(file: str, page: int) -> str:
    """The reverse of `split_page`."""
    return f"{file}#page={page}" if page > 1 else file


def printable(path: Path | str) -> str:
    """A file name as text. Bytes that are not UTF-8 show as escapes."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")
