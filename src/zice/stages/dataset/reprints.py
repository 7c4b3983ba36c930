"""Find copies and reprints of one engraving."""

from pathlib import Path

from zice.dataset.engravings import group_engravings
from zice.storage.artifacts import save_table

ByKind = dict[str, Path]


def run(images: ByKind, matches: ByKind, sketches: ByKind, cache: Path, engravings: Path) -> None:
    save_table(group_engravings(images, matches, sketches, cache), engravings)
