"""Large files in the cache, which open at once since they are mapped and not read."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from zice.storage.cache import file_digests


def cached_file(path: Path, write: Callable[[Path], object], cache: Path) -> Path:
    """`path`, which `write` makes unless it is there and sound."""

    def marker(file: Path) -> Path:
        """Its name holds the checksum, so a damaged file is noticed and written again."""
        return path.with_suffix(f".{file_digests([file], cache)[0]}")

    if not marker(path).exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
            write(scratch := Path(folder, path.name))
            written = marker(scratch)
            # Another job may have been quicker. On a network file system, to replace its file
            # would crash the jobs that have mapped it.
            if not marker(path).exists():
                written.touch()
                scratch.replace(path)
    return path


def mapped_table(path: Path, build: Callable[[], pa.Table], cache: Path) -> pa.Table:
    def write(path: Path) -> None:
        table = build()
        with pa.ipc.new_file(str(path), table.schema) as writer:
            writer.write_table(table)

    return pa.ipc.open_file(pa.memory_map(str(cached_file(path, write, cache)))).read_all()
