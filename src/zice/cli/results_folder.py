"""Who may write to a results folder: one run at a time, and never the demo after real data."""

import json
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from zice.errors import ZiceError
from zice.storage.atomic import save_text
from zice.storage.ownership import ORIGIN


def check_demo_may_write(results: Path) -> None:
    if _is_real(results):
        raise ZiceError(
            f"No illustrations are set, so this would run the demo, but {results} holds results "
            "from real data. Set `illustrations.path`, or give the demo another `name`."
        )


def claim(results: Path, is_demo: bool) -> BaseFileLock:
    """Take the folder while the returned lock lives. The system frees it however the run dies."""
    results.mkdir(parents=True, exist_ok=True)
    lock = FileLock(results / ".lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise ZiceError(f"Another run is writing to {results}. Wait until it has ended.") from None
    save_text("demo" if is_demo else "real", results / ORIGIN)
    return lock


def _is_real(results: Path) -> bool:
    model = results / "model/model.json"
    if model.exists() and not json.loads(model.read_bytes()).get("synthetic"):
        return True
    if (results / ORIGIN).exists():
        return (results / ORIGIN).read_text() != "demo"
    # Release 0.1 did not note the origin, but only its demo has `inputs`.
    return any(results.glob("[!.]*")) and not (results / "inputs").exists()
