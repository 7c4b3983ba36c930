"""Draw the demo collection."""

from pathlib import Path

from zice.demo.collection import write_demo


def run(folder: Path) -> None:
    write_demo(folder)
