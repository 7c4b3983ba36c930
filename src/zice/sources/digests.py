"""Digests that identify inputs by their content, since file dates are unreliable."""

import re
from collections.abc import Iterable
from pathlib import Path

from zice.sources.scans import Location, walk
from zice.storage.cache import cache_key, file_digests


def image_digests(locations: Iterable[str], cache: Path) -> list[str | None]:
    """A digest for each image, made from its file's content, its page number and its region."""
    parsed = [Location.parse(location) for location in locations]
    digests = file_digests((location.path for location in parsed), cache)
    return [
        digest and digest + _suffix(location)
        for digest, location in zip(digests, parsed, strict=True)
    ]


def scan_digest(digest: str) -> str:
    """That of the whole page, from a region's."""
    return re.sub(r"(?:-\d+){5}$", "", digest)


def region_box(digest: str) -> list[int]:
    """`x, y, w, h` from a region's digest, and nothing from a whole page's."""
    return [int(number) for number in digest.removeprefix(scan_digest(digest)).split("-")[1:5]]


def _suffix(location: Location) -> str:
    page = [location.page] if location.page not in (None, 1) else []
    region = [*location.box, location.rotation] if location.box else []
    return "".join(f"-{number}" for number in page + region)


def contents_digest(paths: Iterable[Path], cache: Path) -> str:
    """One digest of the names and contents of files, and of all that is in folders."""
    files = [file for path in paths for file in (walk(path) if path.is_dir() else [path])]
    return cache_key(list(zip(map(str, files), file_digests(files, cache), strict=True)))
