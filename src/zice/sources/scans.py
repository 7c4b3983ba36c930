"""Find scans in folders."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

IMAGE_SUFFIXES = {
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".gif"),
    *(".jp2", ".j2k", ".jpx", ".jpf"),
}
# Written by operating systems, and never a scan.
CLUTTER = re.compile(r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|__MACOSX|\.git|\.snakemake", re.I)


def walk(folder: Path) -> Iterator[Path]:
    """Every file below a folder, in a stable order. Linked folders are entered once."""
    visited = set()

    def fail(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(folder, followlinks=True, onerror=fail):
        real = os.path.realpath(parent)
        if real in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not CLUTTER.fullmatch(name))
        yield from (Path(parent, name) for name in sorted(files) if not CLUTTER.fullmatch(name))


def split_page(location: str) -> tuple[Path, int]:
    """`book.tif#page=3` is the third page of `book.tif`; any other location is a first page."""
    found = re.fullmatch(r"(.+)#page=([1-9]\d*)", location, re.DOTALL)
    return (Path(found[1]), int(found[2])) if found else (Path(location), 1)


def printable(path: Path | str) -> str:
    """A file name as text. Bytes that are not UTF-8 show as escapes."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")
