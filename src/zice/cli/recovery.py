"""Put right, before a run starts, what a crash or a cleared cache left behind."""

import fcntl
import os
import shutil
from contextlib import suppress
from pathlib import Path

import pyarrow.parquet as pq

from zice.cache import file_digests


def clear_stale_locks(state: Path) -> None:
    """Remove the locks in `.snakemake/` if no run that could own them is alive.

    Every run holds a shared lock on one file until it ends, and the system lets go of that lock
    however the process dies.
    """
    state.mkdir(exist_ok=True)
    descriptor = os.open(state / "alive", os.O_CREAT | os.O_RDWR)
    # Fails while another run lives, or where the file system has no locks: then nothing is cleared.
    with suppress(OSError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        shutil.rmtree(state / "locks")
    with suppress(OSError):
        fcntl.flock(descriptor, fcntl.LOCK_SH)


def forget_lost_downloads(files: Path, images: Path, cache: Path) -> None:
    """Remove the tables that point at a download which is gone from the cache, or damaged.

    The next job that needs an image then has them made again, which fetches only what was lost.
    """
    if not images.exists():
        return
    rows = pq.ParquetFile(images).read(["path", "digest"]).to_pylist()
    folder = str(cache / "downloads")
    fetched = {
        Path(row["path"]): row["digest"] for row in rows if str(row["path"]).startswith(folder)
    }
    for (path, recorded), now in zip(fetched.items(), file_digests(fetched, cache), strict=True):
        if now is None or now != recorded:
            for stale in (path, files, images):
                stale.unlink(missing_ok=True)
