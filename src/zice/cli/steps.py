"""The steps of a run: which are done, which are running, and about how long the rest will take."""

from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from time import monotonic

from zice.progress import duration, read_progress

MAX_SHOWN = 4


@dataclass(kw_only=True)
class Step:
    rule: str
    title: str
    log: Path
    timing: Path  # Snakemake's measurement of its last run
    threads: int
    limit: float  # the time that it asks of a cluster: a rough measure of its size
    seconds_before: float | None = None
    started: float | None = None
    seconds: float | None = None  # once it is done


class Steps:
    """Steps are known by Snakemake's job numbers. `cores` is None on a cluster."""

    def __init__(self, progress_folder: Path, cores: int | None) -> None:
        self._folder, self._cores = progress_folder, cores
        self._steps: dict[int, Step] = {}
        self._failed: set[int] = set()
        self._began = monotonic()

    def plan(self, steps: dict[int, Step]) -> None:
        for step in steps.values():
            step.seconds_before = _measured_seconds(step.timing)
        self._steps = steps

    def start(self, number: int) -> None:
        if step := self._steps.get(number):
            step.started = monotonic()
            self._failed.discard(number)

    def finish(self, number: int) -> None:
        if (step := self._steps.get(number)) and step.started is not None:
            step.seconds, step.started = monotonic() - step.started, None

    def fail(self, number: int) -> Step | None:
        """The step, unless its failure is known already."""
        if number in self._failed or not (step := self._steps.get(number)):
            return None
        step.started = None
        self._failed.add(number)
        return step

    def lines(self) -> list[str]:
        """The whole run, then each running step with its own progress."""
        steps, now = list(self._steps.values()), monotonic()
        if not steps:
            return [f"Finding what is out of date: {duration(now - self._began)}"]
        done = [step for step in steps if step.seconds is not None]
        running = {step.log: now - at for step in steps if (at := step.started) is not None}
        shown = {log: read_progress(self._folder / log.stem) for log in running}
        lines = [f"{len(done)} of {len(steps)} steps done in {duration(now - self._began)}"]
        if self._failed:
            lines[0] += f", and {len(self._failed)} failed"
        # On a cluster, the wait in its queue cannot be foreseen.
        elif self._cores and len(done) < len(steps):
            own = {log: left for log, (_, left) in shown.items() if left}
            if seconds := _seconds_left(steps, running, own, self._cores):
                lines[0] += f", roughly {duration(seconds)} left"
        for step in [step for step in steps if step.log in running][:MAX_SHOWN]:
            lines.append(f"  {step.title}: {duration(running[step.log])}")
            if line := shown[step.log][0]:
                lines.append(f"    {line}")
        if len(running) > MAX_SHOWN:
            lines.append(f"  and {len(running) - MAX_SHOWN} more")
        return lines


def _seconds_left(
    steps: list[Step], running: dict[Path, float], own: dict[Path, float], cores: int
) -> float | None:
    """From each step's own count, or else its last run, its like in this run, or the run's pace."""
    done = [(step, step.seconds) for step in steps if step.seconds is not None]
    work, overdue = [], 0.0
    for step in (step for step in steps if step.seconds is None):
        spent = running.get(step.log, 0)
        alike = [seconds for other, seconds in done if other.rule == step.rule]
        if step.log in own:
            expected, spent = own[step.log], 0
        elif step.seconds_before is not None:
            expected = step.seconds_before
        elif alike:
            expected = mean(alike)
        elif done:
            expected = step.limit * median(seconds / other.limit for other, seconds in done)
        else:
            return None
        work.append((max(expected - spent, 0), min(step.threads, cores) / cores))
        overdue = max(overdue, spent - expected)
    seconds = max(sum(left * share for left, share in work), *(left for left, _ in work))
    # Nothing is known of a step that is long past its estimate, and a wrong time is no help.
    return seconds if seconds > overdue else None


def _measured_seconds(timing: Path) -> float | None:
    try:
        return float(timing.read_text().splitlines()[1].split("\t")[0])
    except OSError, IndexError, ValueError:
        return None
