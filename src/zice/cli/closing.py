"""What a run says last: its counts, its model's quality and the files to open, or what failed."""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Collection
from pathlib import Path

from zice.config.study import STARTER

FILES = {
    "report.html": "The report",
    "labels/review/index.html": "The review page",
    "labels/labels.csv": "The labels",
    "labels/darwin_core.zip": "The Darwin Core archive",
    "names_to_check.csv": "The names to check",
    "mislabelled.csv": "The doubtful captions",
    "model/quality.csv": "The model's quality",
    "dataset/datasheet.md": "The dataset's datasheet",
}
REAL_PLATES = "run all --configfile workflow/configs/plates-online.yaml"


def result_lines(
    results: Path, outputs: Collection[Path], is_demo: bool, given_model: Path | None = None
) -> list[str]:
    """Only of the run's `outputs`, since other results in the folder may be out of date."""

    def is_current(name: str) -> bool:
        file = results / name
        return (file in outputs or file.parent in outputs) and file.exists()

    lines, zice = [], _command()
    if is_current("old_names/summary.txt"):
        lines.append((results / "old_names/summary.txt").read_text(encoding="utf-8").strip())
    if has_model := is_current("model/model.json"):
        lines += json.loads((results / "model/model.json").read_bytes()).get("summary", [])
    if given_model and is_current("labels/labels.csv"):
        name = "the starter model" if given_model == STARTER else f"the model in {given_model}"
        lines.append(f"The scans were labelled with {name}.")
    files = {f"{title}:": results / name for name, title in FILES.items() if is_current(name)}
    width = max(map(len, files), default=0)
    lines += [""] * bool(lines)
    lines += [f"{t:{width}} {file}" for t, file in files.items()] or [f"Results are in {results}/"]
    if is_demo:
        lines += ["", "The demo is synthetic."]
        lines.append(f"For your own plates: {zice} init FOLDER_OR_TABLE")
        lines.append(f"For public plates:   {zice} {REAL_PLATES}")
    elif has_model:
        command = f"{zice} label scans/ --model {results}/model --output labels.csv"
        lines += ["", f"To label with the model: {command}"]
    return lines


def cause_file(log: Path) -> Path:
    """Where a stage that fails leaves its message."""
    return log.with_suffix(".error")


def causes(logs: Path, since: float) -> list[str]:
    files = [file for file in logs.glob(cause_file(Path("*")).name) if file.stat().st_mtime > since]
    return sorted({file.read_text(encoding="utf-8") for file in files})


def _command() -> str:
    """As the user can type it. `make` puts the environment on the PATH of its own commands only."""
    own = Path(sys.executable).with_name("zice")
    on_path = shutil.which("zice") and "MAKELEVEL" not in os.environ
    return "zice" if on_path else shlex.quote(os.path.relpath(own))
