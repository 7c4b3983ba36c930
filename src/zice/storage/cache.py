"""A store for results that are costly to compute, shared by all runs and checkouts.

Entries are only ever added, in files that appear whole or not at all. That needs no lock, so it
works for any number of jobs on a network file system.
"""

import hashlib
import json
import logging
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import platformdirs
import pyarrow as pa
import pyarrow.parquet as pq

from zice.parallel import thread_map
from zice.storage.atomic import atomic

logger = logging.getLogger(__name__)

FIRST_SAVE_SECONDS = 2
UNSAVED_SHARE = 0.01  # of the time spent; so a long run leaves hundreds of files, not thousands


def cache_folder(given: Path | None) -> Path:
    return given or platformdirs.user_cache_path("zice")


def cached(
    folder: Path, keys: Iterable[str], compute: Callable[[list[str]], Iterable[bytes | None]]
) -> dict[str, bytes]:
    """The value of each key. `compute` gets the missing keys and yields their values in order.

    A key for which it yields None gets no value. All that is done is kept if the run is stopped,
    and all but the last moments if it is killed.
    """
    wanted = dict.fromkeys(keys)
    found = {key: value for key, value in _stored(folder) if key in wanted} if wanted else {}
    if not (missing := [key for key in wanted if key not in found]):
        return found
    unsaved: dict[str, bytes] = {}
    started = saved = time.monotonic()
    try:
        for key, value in zip(missing, compute(missing), strict=True):
            if value is not None:
                found[key] = unsaved[key] = value
            now = time.monotonic()
            if unsaved and now - saved > max(FIRST_SAVE_SECONDS, UNSAVED_SHARE * (now - started)):
                _store(folder, unsaved)
                unsaved, saved = {}, now
    finally:
        if unsaved:
            _store(folder, unsaved)
    return found


def cache_key(recipe: object) -> str:
    """A short digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()[:16]


def folder_digests(folder: Path, cache: Path) -> list[str | None]:
    """The SHA-256 of each file in a folder, in order of name, without hidden files."""
    return file_digests(sorted(folder.glob("[!.]*")), cache)


def file_digests(paths: Iterable[Path], cache: Path) -> list[str | None]:
    """The SHA-256 of each file, or None where it cannot be read. Unchanged files are not read."""
    stamped = [(_stamp(path), path) for path in paths]
    files = {stamp: path for stamp, path in stamped if stamp}

    def digest_all(stamps: list[str]) -> Iterator[bytes]:
        return thread_map(_digest, (files[stamp] for stamp in stamps), workers=4)

    digests = cached(cache / "digests", files, digest_all)
    return [(digests[stamp].decode() or None) if stamp else None for stamp, _ in stamped]


def _stamp(path: Path) -> str | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    # The change time moves on every write, even when a copy keeps an older modification time.
    times = f"{status.st_mtime_ns} {status.st_ctime_ns}"
    return f"{status.st_ino} {status.st_size} {times} {path.name!a}"


def _digest(path: Path) -> bytes:
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest().encode()
    except PermissionError:
        return b""


def _store(folder: Path, entries: dict[str, bytes]) -> None:
    table = pa.table({"key": list(entries), "value": list(entries.values())})
    with atomic(folder / f"part-{uuid.uuid4().hex}.parquet") as scratch:
        pq.write_table(table, scratch, write_page_checksum=True, write_statistics=False)


def _stored(folder: Path) -> Iterator[tuple[str, bytes]]:
    for part in sorted(folder.glob("part-*.parquet")):
        try:
            table = pq.ParquetFile(part, page_checksum_verification=True).read(use_threads=False)
            entries = zip(table["key"].to_pylist(), table["value"].to_pylist(), strict=True)
        except (pa.ArrowException, OSError, KeyError):
            # Left where it is: the cache may be any folder, and the file may not be ours.
            logger.info("Cache file %s cannot be read, and is passed over.", part)
            continue
        yield from entries
