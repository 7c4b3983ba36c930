"""Find the downloads that were lost from the cache since the tables that name them were made."""

import re
from pathlib import Path

import pyarrow.parquet as pq

from zice.storage.cache import file_digests

# The names that `cache_path` gives. The cache may be any folder, with the user's own files in it.
DOWNLOAD = re.compile(r"downloads/[0-9a-f]{2}/[0-9a-f]{30}")


def lost_downloads(tables: list[Path], cache: Path) -> list[Path]:
    """The downloads that are gone or damaged, by the first of `tables` that exists."""
    table = next(filter(Path.exists, tables), None)
    if not table:
        return []
    rows = pq.ParquetFile(table).read(["path", "digest"]).to_pylist()
    listed = {Path(row["path"]): row["digest"] for row in rows if row["path"]}
    fetched = [
        path
        for path in listed
        if path.is_relative_to(cache) and DOWNLOAD.fullmatch(path.relative_to(cache).as_posix())
    ]
    digests = zip(fetched, file_digests(fetched, cache), strict=True)
    return [path for path, now in digests if now != listed[path]]
