"""A store for results that are costly to compute, shared by all runs and checkouts.

Entries are only ever added, in files that appear whole or not at all. That needs no lock, so it
works for any number of jobs on a network file system. A reader takes each file's keys, and values
only from the row groups that hold a key it wants.
"""

import hashlib
import json
import logging
import time
import uuid
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs
import pyarrow as pa
import pyarrow.parquet as pq

from zice.parallel import thread_map
from zice.storage.atomic import atomic

logger = logging.getLogger(__name__)

FIRST_SAVE_SECONDS = 2
UNSAVED_SHARE = 0.01  # of the time spent; so a long run writes hundreds of files, not thousands
ROW_GROUP = 512
SCHEMA = pa.schema({"key": pa.string(), "value": pa.binary()})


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
    found = dict(_stored(folder, wanted)) if wanted else {}
    if not (missing := [key for key in wanted if key not in found]):
        return found
    unsaved: list[str] = []
    parts = []
    started = saved = time.monotonic()
    try:
        for key, value in zip(missing, compute(missing), strict=True):
            if value is not None:
                found[key] = value
                unsaved.append(key)
            now = time.monotonic()
            if unsaved and now - saved > max(FIRST_SAVE_SECONDS, UNSAVED_SHARE * (now - started)):
                parts.append(_store(folder, unsaved, found))
                unsaved, saved = [], now
    finally:
        if unsaved:
            parts.append(_store(folder, unsaved, found))
    # Every later call opens every file, so a job that finishes leaves only one, if there is room.
    if len(parts) > 1:
        with suppress(OSError):
            _store(folder, [key for key in missing if key in found], found)
            for part in parts:
                part.unlink()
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

    def digest_all(stamps: list[str]) -> Iterator[bytes | None]:
        return thread_map(_digest, (files[stamp] for stamp in stamps), workers=4)

    digests = cached(cache / "digests", files, digest_all)
    return [digests.get(stamp or "", b"").decode() or None for stamp, _ in stamped]


def _stamp(path: Path) -> str | None:
    try:
        status = path.stat()
    except OSError, ValueError:
        return None
    # The change time moves on every write, even when a copy keeps an older modification time.
    times = f"{status.st_mtime_ns} {status.st_ctime_ns}"
    return f"{status.st_ino} {status.st_size} {times} {path.name!a}"


def _digest(path: Path) -> bytes | None:
    """None is not cached, since the right to read may come without any change to the file."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest().encode()
    except PermissionError:
        return None


def _store(folder: Path, keys: list[str], values: dict[str, bytes]) -> Path:
    part = folder / f"part-{uuid.uuid4().hex}.parquet"
    options = {"write_page_checksum": True, "write_statistics": False, "use_dictionary": False}
    with atomic(part) as scratch, pq.ParquetWriter(scratch, SCHEMA, **options) as writer:
        for start in range(0, len(keys), ROW_GROUP):
            group = keys[start : start + ROW_GROUP]
            writer.write_table(pa.table([group, [values[key] for key in group]], schema=SCHEMA))
    return part


def _stored(folder: Path, wanted: Container[str]) -> Iterator[tuple[str, bytes]]:
    for part in sorted(folder.glob("part-*.parquet")):
        try:
            yield from _entries(part, wanted)
        except pa.ArrowException, OSError, KeyError:
            # Left where it is: the cache may be any folder, and the file may not be ours.
            logger.info("Cache file %s cannot be read, and is passed over.", part)


def _entries(part: Path, wanted: Container[str]) -> Iterator[tuple[str, bytes]]:
    with pq.ParquetFile(part, page_checksum_verification=True) as file:

        def column(group: int, name: str) -> pa.ChunkedArray:
            return file.read_row_group(group, [name], use_threads=False)[name]

        for group in range(file.num_row_groups):
            keys = column(group, "key").to_pylist()
            if any(map(wanted.__contains__, keys)):
                entries = zip(keys, column(group, "value").to_pylist(), strict=True)
                yield from (entry for entry in entries if entry[0] in wanted)
