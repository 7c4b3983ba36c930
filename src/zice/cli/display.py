"""A run's few lines of progress: redrawn on a terminal, and repeated now and then in a log."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from threading import Event, Thread
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.text import Text

from zice.progress import Schedule

LAST_OUTPUT_SECONDS = 2


class Display:
    """Shows `lines()` while it is open. After Ctrl-C, the dying jobs' last words are left out."""

    def __init__(self, lines: Callable[[], list[str]], interrupted: Event) -> None:
        self._lines, self._interrupted = lines, interrupted
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        own = self._cleanup.enter_context(
            os.fdopen(os.dup(2), "w", encoding=sys.stderr.encoding, errors="backslashreplace")
        )
        self._console = Console(file=own, force_terminal=own.isatty())
        if self._console.is_interactive:
            self._draw()
        else:
            self._repeat()
        self._relay(own.fileno())
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def say(self, message: str) -> None:
        """Write above the lines of progress, where it stays."""
        if not self._interrupted.is_set():
            self._console.print(Text.from_ansi(message), soft_wrap=True)

    def _draw(self) -> None:
        def drawn() -> Text:
            lines = ["Stopping..."] if self._interrupted.is_set() else self._lines()
            return Text("\n".join(lines), no_wrap=True, overflow="ellipsis")

        live = Live(
            console=self._console,
            get_renderable=drawn,
            refresh_per_second=2,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._cleanup.enter_context(live)
        # A hidden cursor would stay hidden after Ctrl-Z or a kill.
        self._console.show_cursor()

    def _repeat(self) -> None:
        closed, schedule = Event(), Schedule()

        def repeat() -> None:
            while not closed.wait(1):
                if schedule.is_due():
                    self.say("\n".join(self._lines()))

        (thread := Thread(target=repeat, daemon=True)).start()
        self._cleanup.callback(thread.join)
        self._cleanup.callback(closed.set)

    def _relay(self, own: int) -> None:
        """Jobs inherit standard error, and their warnings would be drawn over if left to it."""
        reading, writing = os.pipe()

        def relay() -> None:
            with os.fdopen(reading, errors="replace") as pipe:
                for line in pipe:
                    self.say(line.rstrip("\n"))

        (thread := Thread(target=relay, daemon=True)).start()
        os.dup2(writing, 2)
        os.close(writing)
        # Not for ever: a process that a job left behind may hold the pipe open.
        self._cleanup.callback(thread.join, LAST_OUTPUT_SECONDS)
        self._cleanup.callback(os.dup2, own, 2)
