"""Draw the demo collection."""

from pathlib import Path

from zice.sources.demo import write_demo


def run(folder: Path) -> None:
    write_demo(folder)
