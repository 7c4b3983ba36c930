"""Large tables in the cache, which open at once since they are mapped and not read."""

from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from zice.storage.atomic import atomic
from zice.storage.cache import file_digests


def cached_file(path: Path, write: Callable[[Path], object], cache: Path) -> Path:
    """`path`, which `write` makes unless it is there and sound."""
    # The checksum is in the name of a marker, so a damaged file is noticed and written again.
    (stored,) = file_digests([path], cache)
    if not (stored and path.with_suffix(f".{stored}").exists()):
        write(path)
        path.with_suffix(f".{file_digests([path], cache)[0]}").touch()
    return path


def mapped_table(path: Path, build: Callable[[], pa.Table], cache: Path) -> pa.Table:
    def write(path: Path) -> None:
        table = build()
        with atomic(path) as scratch, pa.ipc.new_file(str(scratch), table.schema) as writer:
            writer.write_table(table)

    return pa.ipc.open_file(pa.memory_map(str(cached_file(path, write, cache)))).read_all()
