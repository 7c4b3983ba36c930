"""What answers at once: the help, and a finished workflow that has nothing to do."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Bench, Row, command, compare, measure


def rows(bench: Bench) -> Iterator[Row]:
    yield from compare("help", measure(command, "--help"))
    real = Path("results/plates/model").exists()
    config = ["--configfile=workflow/configs/plates.yaml", "--config", f"data={bench.data}"]
    yield from compare("nothing-to-do", measure(command, "run", "--dry-run", *config * real))
