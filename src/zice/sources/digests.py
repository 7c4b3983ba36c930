"""Digests that identify inputs by their content, since file dates are unreliable."""

from collections.abc import Iterable
from pathlib import Path

from zice.sources.scans import split_page, walk
from zice.storage.cache import cache_key, file_digests


def image_digests(locations: Iterable[str], cache: Path) -> list[str | None]:
    """A digest for each image, made from its file's content and its page number."""
    pages = [split_page(location) for location in locations]
    digests = file_digests((path for path, _ in pages), cache)
    return [
        f"{digest}-{page}" if digest and page > 1 else digest
        for digest, (_, page) in zip(digests, pages, strict=True)
    ]


def contents_digest(paths: Iterable[Path], cache: Path) -> str:
    """One digest of the names and contents of files, and of all that is in folders."""
    files = [file for path in paths for file in (walk(path) if path.is_dir() else [path])]
    return cache_key(list(zip(map(str, files), file_digests(files, cache), strict=True)))
