"""Show how far long work has come: a bar on a terminal, and a line now and then in a log or pipe.

Under `zice run`, a stage leaves its line in a folder instead, and the launcher shows it.
"""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sized
from contextlib import suppress
from pathlib import Path
from time import monotonic, time_ns
from typing import Self

from tqdm import tqdm

FOLDER_VARIABLE = "ZICE_PROGRESS"
BYTES = "B"
FIRST_LINE_SECONDS = 10
LONGEST_SILENCE_SECONDS = 300


def progress[Item](
    items: Iterable[Item], title: str, total: int | None = None, unit: str = ""
) -> Iterator[Item]:
    """Yield `items`, and count them in `unit`, a plural such as "scans"."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    with Progress(title, total, unit) as shown:
        for item in items:
            yield item
            shown.advance()


class Progress:
    """For work that is not a loop over items, or that goes on from `done`."""

    def __init__(self, title: str, total: int | None = None, unit: str = "", done: int = 0) -> None:
        self._title, self._total, self._unit = title, total, unit
        self._done = self._done_before = done
        self._started, self._spoke = monotonic(), False
        folder = os.environ.get(FOLDER_VARIABLE)
        self._file = Path(folder, str(time_ns())) if folder else None
        self._schedule = Schedule(1, 1) if folder else Schedule()
        self._bar = None
        if not folder and total != 0 and sys.stderr.isatty():
            self._bar = tqdm(
                desc=title,
                total=total,
                initial=done,
                unit=unit if unit == BYTES else f" {unit}",
                unit_scale=unit == BYTES,
                dynamic_ncols=True,
                delay=0 if total else 1,  # there may be nothing to do
            )

    def advance(self, count: int = 1) -> None:
        self._done += count
        if self._bar is not None:
            self._bar.update(count)
        elif self._schedule.is_due():
            self._say()

    def reach(self, done: int, total: int | None) -> None:
        """For work that keeps its own count, and learns its total as it goes."""
        self._total = total
        if self._bar is not None:
            self._bar.total = total
        self.advance(max(done - self._done, 0))

    def __enter__(self) -> Self:
        if self._file:
            self._say()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
        elif self._file:
            self._file.unlink(missing_ok=True)
        elif self._spoke:
            self._say(ended=True)

    def _line(self, ended: bool) -> str:
        def amount(count: int) -> str:
            return f"{count / 1e6:,.0f}" if self._unit == BYTES else f"{count:,}"

        counts = amount(self._done) + (f" of {amount(self._total)}" if self._total else "")
        line = f"{self._title}: {counts} {'MB' if self._unit == BYTES else self._unit}".rstrip()
        if ended:
            return f"{line} in {duration(monotonic() - self._started)}"
        return f"{line}, about {duration(left)} left" if (left := self._seconds_left()) else line

    def _seconds_left(self) -> float | None:
        made = self._done - self._done_before
        if not made or self._done >= (self._total or 0):
            return None
        return (monotonic() - self._started) / made * ((self._total or 0) - self._done)

    def _say(self, ended: bool = False) -> None:
        self._spoke = True
        if self._file:
            # The launcher may have gone, and its folder with it, while a cluster's job runs on.
            with suppress(OSError):
                self._file.parent.mkdir(exist_ok=True)
                self._file.write_text(json.dumps([self._line(ended), self._seconds_left()]))
        else:
            print(self._line(ended), file=sys.stderr, flush=True)


def read_progress(folder: Path) -> tuple[str | None, float | None]:
    """The line that a stage has left there for its outermost work, and that work's seconds left."""
    try:
        line, seconds = json.loads(min(folder.iterdir()).read_bytes())
    except OSError, ValueError:
        return None, None
    return line, seconds


class Schedule:
    """When to write another line: soon at first, then ever more seldom, so logs stay short."""

    def __init__(
        self, first: float = FIRST_LINE_SECONDS, longest: float = LONGEST_SILENCE_SECONDS
    ) -> None:
        self._wait, self._longest, self._last = first, longest, monotonic()

    def is_due(self) -> bool:
        if (now := monotonic()) - self._last < self._wait:
            return False
        self._wait, self._last = min(1.5 * self._wait, self._longest), now
        return True


def duration(seconds: float) -> str:
    if seconds < 59.5:
        return f"{max(1, round(seconds))} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
