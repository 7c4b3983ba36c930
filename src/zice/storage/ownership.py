"""ZICE removes or overwrites only what it made, and only while that is as ZICE left it.

Each output, a file or a folder, has a hidden record of the stage that made it and of its files'
digests. Any other file is the user's. It stays where it is, or is renamed if its name is needed.
"""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from zice.errors import ZiceError
from zice.storage.atomic import atomic, save_text

logger = logging.getLogger(__name__)

RECORD = ".made-by-zice"
ORIGIN = ".origin"  # in a results folder: whether it is the demo's
SCRATCH = ".partial-zice"
TIMESTAMP = ".snakemake_timestamp"
# Nobody edits these by hand, so as outputs of their own they need no record.
WORKING_SUFFIXES = {".log", ".npy", ".parquet"}


def record_of(output: Path) -> Path:
    return output / RECORD if output.is_dir() else output.with_name(f".{output.name}{RECORD}")


def check_replaceable(output: Path, stage: str) -> None:
    """Refuse a file or folder that the user names, unless it is empty or `stage` made it."""
    maker, digests = _read_record(output)
    if output.is_dir():
        if maker != stage and any(output.iterdir()):
            raise ZiceError(f"{output} holds other files. Name a new folder.")
    elif output.exists() and output.stat().st_size:
        advice = "Choose another name, or move that file away."
        if maker != stage:
            raise ZiceError(f"{output} exists, and is not an output of `zice {stage}`. {advice}")
        if not _unchanged(output, digests):
            raise ZiceError(f"{output} has been edited since `zice {stage}` wrote it. {advice}")


@contextmanager
def making_file(file: Path, stage: str) -> Iterator[None]:
    """Free a file's name for the block, and record what the block writes there."""
    if file.suffix in WORKING_SUFFIXES:
        yield
        return
    _keep_if_foreign(file)
    try:
        yield
    finally:
        if file.is_file():
            _write_record(file, stage, {file.name: _digest(file)})


@contextmanager
def making_folder(folder: Path, stage: str) -> Iterator[Path]:
    """Yield an empty folder, whose files take the place of ours in `folder` once the block ends.

    They are written apart, so a file that the user saves meanwhile is never taken for ours.
    """
    scratch = folder / SCRATCH
    shutil.rmtree(scratch, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    _write_record(folder, stage, _read_record(folder)[1])
    scratch.mkdir()
    try:
        yield scratch
        made = {file.relative_to(scratch).as_posix(): _digest(file) for file in _files(scratch)}
        _remove_recorded(folder)
        _keep(folder, [folder / name for name in made if (folder / name).exists()])
        _write_record(folder, stage, made)
        for name in made:
            with atomic(folder / name) as target:
                (scratch / name).replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def remove(output: Path, stage: str) -> None:
    """Remove an output. A folder stays for as long as it holds files of the user's."""
    if output.is_symlink() or not output.is_dir():
        if output.suffix not in WORKING_SUFFIXES and not output.is_symlink():
            _keep_if_foreign(output)
            record_of(output).unlink(missing_ok=True)
        output.unlink(missing_ok=True)
        return
    timestamp = output / TIMESTAMP
    if timestamp.exists() and not record_of(output).exists():
        # Release 0.1 kept no records. What dates from its last job is likely ours, but not surely.
        finished = timestamp.stat().st_mtime
        timestamp.unlink()
        _keep(output, [file for file in _files(output) if file.stat().st_mtime <= finished])
    timestamp.unlink(missing_ok=True)
    shutil.rmtree(output / SCRATCH, ignore_errors=True)
    _remove_recorded(output)
    if any(path.name != RECORD for path in output.iterdir()):
        _write_record(output, stage, {})
    else:
        shutil.rmtree(output)


def is_emptied(folder: Path) -> bool:
    """Whether an output folder is there, but none of ZICE's files is in it."""
    if not (folder / RECORD).exists():
        return False
    return not any((folder / name).exists() for name in _read_record(folder)[1])


def holds_outputs(folder: Path, names: list[str]) -> bool:
    """Whether a folder with files of these names is a run's results, or another output of ZICE."""
    is_results = ORIGIN in names and folder.absolute().parent.name == "results"
    return is_results or (RECORD in names and not is_emptied(folder))


def _remove_recorded(folder: Path) -> None:
    digests = _read_record(folder)[1]
    # Found by a walk, so that no name in a record leads out of the folder.
    ours = [file for file in _files(folder) if file.relative_to(folder).as_posix() in digests]
    edited = []
    for file in ours:
        if _digest(file) == digests[file.relative_to(folder).as_posix()]:
            file.unlink()
        else:
            edited.append(file)
    _keep(folder, edited)
    parents = {parent for file in ours for parent in file.relative_to(folder).parents[:-1]}
    for parent in sorted(parents, reverse=True):
        with suppress(OSError):  # not empty
            (folder / parent).rmdir()


def _keep_if_foreign(file: Path) -> None:
    if file.is_file() and file.stat().st_size and not _unchanged(file, _read_record(file)[1]):
        _keep(file, [file])


def _keep(output: Path, files: list[Path]) -> None:
    """Move files out of the way: `a.csv` to `a.kept-1.csv`, and `a/b.csv` to `a.kept-1/b.csv`."""
    if not files:
        return
    output_at = output.absolute()
    names = (output_at.with_stem(f"{output_at.stem}.kept-{number}") for number in count(1))
    kept = next(name for name in names if not name.exists())
    for file in files:
        target = kept / file.relative_to(output)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, target)
    logger.warning("%s may hold changes of yours. They are kept in %s", output, kept)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _digest(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def _unchanged(file: Path, digests: dict[str, str]) -> bool:
    return digests.get(file.name) == _digest(file)


def _read_record(output: Path) -> tuple[str | None, dict[str, str]]:
    """The stage, and each file's digest. A missing or damaged record claims nothing."""
    try:
        record = json.loads(record_of(output).read_bytes())
        return record["stage"], record["sha256"]
    except OSError, ValueError, KeyError:
        return None, {}


def _write_record(output: Path, stage: str, digests: dict[str, str]) -> None:
    save_text(json.dumps({"stage": stage, "sha256": digests}), record_of(output))
