"""The commands as users type them, start-up included. Needs `make plates` or `make run` first."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.features import ours as encoder_alone
from benchmarks.inputs import plates
from benchmarks.measure import Bench, Measured, Row, compare, measure
from zice.labelling.model import SavedModel


def command(*arguments: object) -> Callable[[], object]:
    zice = Path(sys.executable).with_name("zice")
    return lambda: (
        subprocess.run([zice, *map(str, arguments)], check=True, capture_output=True).returncode
    )


def rows(bench: Bench) -> Iterator[Row]:
    yield from compare("help", measure(command, "--help"))
    real = Path("results/plates/model").exists()
    model = SavedModel.load(Path("results", "plates" if real else "demo", "model"))
    config = ["--configfile=workflow/configs/plates.yaml", "--config", f"data={bench.data}"]
    yield from compare("nothing-to-do", measure(command, "run", "--dry-run", *config * real))

    def label(*arguments: object) -> Measured:
        """With an empty cache, so that every scan is read."""
        shutil.rmtree(cache := bench.scratch / "label-cache", ignore_errors=True)
        options = ["--model", model.folder, "--output", bench.scratch / "labels.csv"]
        return measure(command, "label", *options, "--cache", cache, *arguments)

    scans = plates(bench, 1000)
    yield from compare("label-1", label(scans[0]))
    yield from compare("label-100", label(*scans[:100]))
    alone = measure(encoder_alone, model.weights, model.encoder, scans)
    yield from compare("label-1000", label(*scans), alone)
    yield from compare("label-1000-whole", label("--whole", *scans), alone)
    yield from compare("label-1000-all-species", label("--within=Animalia", *scans), alone)
