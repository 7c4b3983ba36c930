"""The colour of the paper in a part of a scan, and the ink on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from zice.arrays import Bools, Floats
from zice.images.boxes import Box
from zice.pages.page import halved

GRID = 96
TOLERANCE = 12  # how far, in 8-bit Lab, the paper's own colour may stray
MIN_INK_CONTRAST = 13
MIN_BARE_RIM = 0.45  # with less bare paper around its rim, a picture fills the whole area
MAX_BED_LIGHTNESS = 120
_ACROSS, _DOWN = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-1, 1, GRID)] * 2))
_TERMS = np.column_stack([_ACROSS**i * _DOWN**j for i in range(5) for j in range(5 - i)])
_RIM = np.maximum(abs(_ACROSS), abs(_DOWN)) > 0.93


@dataclass(frozen=True)
class Paper:
    box: Box  # in the scan
    contrast: np.ndarray  # how far each pixel in the box is from the paper's colour
    ink: Bools
    bare_rim: float  # the share of its rim without ink
    colours: np.ndarray  # (GRID, GRID, 3): its own smooth colour, in Lab

    @property
    def is_dark(self) -> bool:
        return bool(self.colours[..., 0].mean() < MAX_BED_LIGHTNESS)

    def colour_at(self, box: Box) -> np.ndarray:
        """In RGB, under the middle of a box in its own pixels."""
        column, row = (
            int(GRID * at / side) for at, side in zip(box.middle, self.box[2:], strict=True)
        )
        return cv2.cvtColor(self.colours[None, None, row, column], cv2.COLOR_Lab2RGB)[0, 0]

    @property
    def is_picture(self) -> bool:
        return self.bare_rim < MIN_BARE_RIM


def measure_paper(lab: np.ndarray, box: Box) -> Paper:
    part = lab[box.y : box.bottom, box.x : box.right]
    cells = cv2.resize(halved(part, (GRID, GRID)), (GRID, GRID), interpolation=cv2.INTER_AREA)
    cells = cells.reshape(-1, 3)
    colours = _paper_colours(cells.astype(np.float32))
    field = colours.reshape(GRID, GRID, 3).clip(0, 255).round().astype(np.uint8)
    apart = cv2.absdiff(cv2.GaussianBlur(part, (3, 3), 0), cv2.resize(field, part.shape[1::-1]))
    contrast = cv2.transform(apart, np.array([[0.7, 1, 1]]))
    bare = _distance(cells, colours) < TOLERANCE
    # Grain and stains set how faint a mark may be.
    grain = cv2.resize(contrast, (GRID, GRID), interpolation=cv2.INTER_NEAREST).ravel()[bare]
    least = max(MIN_INK_CONTRAST, 2 * np.quantile(grain, 0.8) if bare.any() else 0)
    return Paper(box, contrast, contrast > least, float(bare[_RIM].mean()), field)


def _paper_colours(cells: Floats) -> Floats:
    """A smooth colour for each cell, grown from the commonest colour of the rim."""
    rim = cells[_RIM][::4]
    votes = (_distance(rim[:, None], rim) < TOLERANCE).sum(axis=1)
    colours = start = np.broadcast_to(rim[votes.argmax()], cells.shape)
    for _ in range(3):
        bare = _distance(cells, colours) < TOLERANCE
        terms = _TERMS[bare]
        # The penalty keeps the colour level where only ink is to be seen.
        spread = terms.T @ terms + 3 * np.eye(terms.shape[1])
        colours = start + _TERMS @ np.linalg.solve(spread, terms.T @ (cells - start)[bare])
    return colours


def _distance(first: np.ndarray, second: Floats) -> Floats:
    return abs(first - second) @ np.array([0.7, 1, 1], np.float32)
