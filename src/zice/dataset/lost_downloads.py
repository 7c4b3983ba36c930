"""Find the downloads that were lost from the cache since the tables that name them were made."""

import re
from pathlib import Path

import pyarrow.parquet as pq

from zice.sources.scans import split_page
from zice.storage.cache import file_digests

# The names that `cache_path` gives. The cache may be any folder, with the user's own files in it.
DOWNLOAD = re.compile(r"downloads/[0-9a-f]{2}/[0-9a-f]{30}")


def lost_downloads(tables: list[Path], cache: Path) -> list[Path]:
    """The downloads that are gone or damaged, by the first of `tables` that exists."""
    table = next(filter(Path.exists, tables), None)
    if not table:
        return []
    rows = pq.ParquetFile(table).read(["path", "digest"]).to_pylist()
    listed = {split_page(row["path"])[0]: row["digest"] for row in rows if row["path"]}
    fetched = [
        path
        for path in listed
        if path.is_relative_to(cache) and DOWNLOAD.fullmatch(path.relative_to(cache).as_posix())
    ]
    digests = zip(fetched, file_digests(fetched, cache), strict=True)
    # A page's digest starts with its file's.
    return [path for path, now in digests if not (now and (listed[path] or "").startswith(now))]
