"""Let the run after a `kill -9` start without `snakemake --unlock`."""

import fcntl
import os
import shutil
from contextlib import suppress
from pathlib import Path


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
