"""Find the paper inside a scanner's bed, a mount or a frame, and the ink on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from zice.arrays import Bools, Floats
from zice.images.boxes import Box

GRID = 96
TOLERANCE = 12  # how far, in 8-bit Lab, the paper's own colour may stray
MIN_INK_CONTRAST = 13
MIN_BARE_RIM = 0.45  # with less bare paper around its rim, a picture fills the whole area
MIN_INNER_RIM = 0.8
MIN_RECTANGULAR = 0.9
MIN_INNER_AREA = 0.08
MAX_BED_LIGHTNESS = 120
MAX_LAYERS = 4  # a bed, a mount, the leaf and a frame
MAX_STRIP = 0.25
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


def find_papers(pixels: np.ndarray) -> list[Paper]:
    """Each ground that lies on the one before it. The figures are on the last."""
    lab = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab)
    papers = [_without_strips(lab, Box(0, 0, *pixels.shape[1::-1]))]
    while len(papers) < MAX_LAYERS and (inner := _inner_paper(lab, papers[-1])):
        papers.append(inner)
    return papers


def _measure(lab: np.ndarray, box: Box) -> Paper:
    part = lab[box.y : box.bottom, box.x : box.right]
    cells = cv2.resize(part, (GRID, GRID), interpolation=cv2.INTER_AREA).reshape(-1, 3)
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


def _without_strips(lab: np.ndarray, box: Box) -> Paper:
    """Less the strips of bed, gutter or shadow that run along whole sides."""
    paper = _measure(lab, box)
    rows, columns = paper.ink.mean(axis=1), paper.ink.mean(axis=0)
    top, bottom, left, right = map(_strip, (rows, rows[::-1], columns, columns[::-1]))
    if not top + bottom + left + right:
        return paper
    inner = Box.between(box.x + left, box.y + top, box.right - right, box.bottom - bottom)
    return _measure(lab, inner)


def _strip(inked: Floats) -> int:
    """How many lines from the side belong to a strip: nearly all ink, with bare paper behind."""
    near = inked[: int(MAX_STRIP * len(inked))]
    full = np.flatnonzero(near > 0.6)
    if not len(full) or full[0] > 0.02 * len(inked):
        return 0
    level = float(np.quantile(inked, 0.05)) + 0.06
    bare = full[0] + np.flatnonzero(near[full[0] :] < min(level, 0.35))
    is_abrupt = len(bare) and (near[full[0] : bare[0]] < 0.6).sum() < 0.05 * len(inked)
    return int(bare[0]) + 1 if is_abrupt else 0


def _inner_paper(lab: np.ndarray, paper: Paper) -> Paper | None:
    """The one large rectangle on a bed; or elsewhere, one with bare paper along its inside."""
    if paper.is_picture:
        return None
    # A book's dark cover stands out from the bed too, but less than its leaf does.
    strong = cv2.threshold(paper.contrast, 0, 1, cv2.THRESH_OTSU)[1]
    found = []
    for ink in (paper.ink.view(np.uint8), strong)[: 1 + paper.is_dark]:
        if box := _lone_rectangle(ink, paper.is_dark):
            box = box._replace(x=box.x + paper.box.x, y=box.y + paper.box.y)
            found.append(_without_strips(lab, box))
            if found[-1].bare_rim >= MIN_INNER_RIM:
                return found[-1]
    return found[0] if found and paper.is_dark else None


def _lone_rectangle(ink: np.ndarray, on_bed: bool) -> Box | None:
    """Labels and colour bars may lie beside it, and on a bed anything small."""
    ink = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    outlines, _ = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    areas = np.array([cv2.contourArea(outline) for outline in outlines])
    if not len(areas) or areas.max() < MIN_INNER_AREA / (1 + 2 * on_bed) * ink.size:
        return None
    for row in np.flatnonzero((areas > 0.05 * areas.max()) & (areas < areas.max())):
        _, (width, height), _ = cv2.minAreaRect(outlines[int(row)])
        is_label = areas[row] > MIN_RECTANGULAR * width * height
        if areas[row] > 0.4 * areas.max() or not (on_bed or is_label):
            return None
    shape = cv2.drawContours(np.zeros_like(ink), outlines, int(areas.argmax()), (1,), cv2.FILLED)
    # The nearly full rows and columns leave out the wedges of bed beside a leaf that lies askew.
    across, down = (shape.sum(axis=axis) for axis in (0, 1))
    (left, *_, right), (top, *_, bottom) = (
        np.flatnonzero(sums > 0.85 * np.median(sums[sums > 0])).repeat(2) for sums in (across, down)
    )
    inside = shape[top:bottom, left:right]
    if min(inside.shape) < 32 or inside.mean() < 0.98 or inside.sum() < 0.85 * areas.max():
        return None
    inset = 2 + min(inside.shape) // 200
    return Box.between(left + inset, top + inset, right - inset, bottom - inset)
