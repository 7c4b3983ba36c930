"""One encoder's features of a set of images, read from their file as they are needed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from zice.arrays import Floats, Ints
from zice.storage.artifacts import load_matrix

BLOCK_ROWS = 1024


@dataclass(frozen=True)
class Features:
    """The views of some images; an image's rows are together, the one for evaluation first."""

    read: Callable[[Ints], Floats]  # some rows, in float32
    digests: pd.Index
    starts: Ints
    counts: Ints

    @classmethod
    def load(cls, path: Path) -> Self:
        rows = load_matrix(path)[1]
        starts = np.flatnonzero(~rows["digest"].duplicated())
        digests, counts = pd.Index(rows["digest"])[starts], np.diff([*starts, len(rows)])
        return cls(partial(_read_rows, path), digests, starts, counts)

    def of(self, images: pd.DataFrame) -> Floats:
        return self.read(self.starts[self._positions(images)])

    def views_of(self, images: pd.DataFrame) -> tuple[Callable[[Ints], Floats], Ints]:
        """The `views` and `view_counts` of `Samples`."""
        positions = self._positions(images)
        counts = self.counts[positions]
        shift = np.repeat(self.starts[positions] - (np.cumsum(counts) - counts), counts)
        return lambda views: self.read(views + shift[views]), counts

    def _positions(self, images: pd.DataFrame) -> Ints:
        positions = self.digests.get_indexer(images["digest"])
        if (positions < 0).any():
            raise ValueError("The features are of other images than the dataset's.")
        return positions


def _read_rows(path: Path, rows: Ints) -> Floats:
    """Each block maps the file anew. One lasting map would in time hold all of it in memory."""
    mapped = partial(np.load, path, mmap_mode="r")
    found = np.empty((len(rows), mapped().shape[1]), np.float32)
    order = np.argsort(rows)
    for start in range(0, len(rows), BLOCK_ROWS):
        block = order[start : start + BLOCK_ROWS]
        found[block] = mapped()[rows[block]]
    return found
