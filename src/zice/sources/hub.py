"""Gather an encoder's files in one folder, so that later jobs need no network."""

import io
import json
import shutil
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from huggingface_hub import constants

from zice.errors import ZiceError
from zice.progress import BYTES, Progress

DESCRIPTIONS = ["*.json", "*.txt"]
# The older forms hold pickles, which are read as weights only, without running their code.
WEIGHTS = (["model*.safetensors", "open_clip_model.safetensors"], ["*pytorch_model*.bin"])


def fetch_model(model: str, folder: Path) -> None:
    """Copy a local folder's model, or a Hugging Face repository's, into `folder`."""
    files = model_files(model)
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copyfile(file, folder / file.name)


def model_files(model: str) -> list[Path]:
    """The files of a local folder's model, or of `REPOSITORY[@REVISION]` in the hub's cache."""
    for weights in WEIGHTS:
        origin = Path(model) if Path(model).is_dir() else _download(model, DESCRIPTIONS + weights)
        if any(file for pattern in weights for file in origin.glob(pattern)):
            return [file for pattern in DESCRIPTIONS + weights for file in origin.glob(pattern)]
    raise ZiceError(f"The encoder `{model}` holds no model weights.")


def _download(model: str, patterns: list[str]) -> Path:
    repository, _, revision = model.removeprefix("hf-hub:").partition("@")
    if snapshot := _on_disk(repository, revision, patterns):
        return snapshot
    # The hub's client takes longer to import than a scan does to encode.
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HFValidationError

    try:
        with Progress("Fetching the encoder", unit=BYTES) as shown:
            folder = snapshot_download(
                repository,
                revision=revision or None,
                allow_patterns=patterns,
                tqdm_class=_bars_as(shown),
            )
        return Path(folder)
    except (OSError, HFValidationError) as error:
        raise ZiceError(
            f"The encoder `{model}` is not a folder, and could not be fetched from "
            f"Hugging Face: {str(error).strip().splitlines()[0]}"
        ) from error


def _on_disk(repository: str, commit: str, patterns: list[str]) -> Path | None:
    """The snapshot of a commit, if the hub's cache has its listing and all the wanted files."""
    folder = Path(constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}")
    try:
        listed = json.loads((folder / "trees" / f"{commit}.json").read_bytes())["files"]
    except OSError, ValueError, KeyError:
        return None
    snapshot = folder / "snapshots" / commit
    wanted = [name for name in listed if any(fnmatch(name, pattern) for pattern in patterns)]
    return snapshot if all((snapshot / name).is_file() for name in wanted) else None


def _bars_as(shown: Progress) -> Any:
    """The hub's bars, which fill logs and show even with nothing to fetch, as a count of bytes."""
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"file": io.StringIO()})

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            if self.unit == BYTES:
                shown.reach(int(self.n), self.total)

    return Bar
