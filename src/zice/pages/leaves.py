"""Find the paper inside a scanner's bed, a mount or a frame."""

from dataclasses import replace

import cv2
import numpy as np

from zice.arrays import Floats
from zice.images.boxes import Box
from zice.pages.paper import Paper, measure_paper

MAX_LAYERS = 4  # a bed, a mount, the leaf and a frame
MAX_STRIP = 0.25
NARROW_BORDER, MIN_RIM_WITHIN = 0.04, 0.65
MIN_INNER_RIM = 0.8
MIN_RECTANGULAR = 0.9
MIN_AREA, MIN_AREA_ON_BED = 0.08, 0.025
MAX_SECOND_ASPECT = 3  # a longer rectangle beside a leaf is a colour bar or a ruler


def find_papers(pixels: np.ndarray) -> list[Paper]:
    """Each ground that lies on the one before it. The figures are on the last."""
    lab, whole = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab), Box(0, 0, *pixels.shape[1::-1])
    papers = [_without_strips(lab, whole)]
    if papers[0].is_picture and min(whole[2:]) > 100:
        within = _without_strips(
            lab, whole.grown(-round(NARROW_BORDER * min(whole[2:])), whole[2:])
        )
        papers = [within] if within.bare_rim >= MIN_RIM_WITHIN else papers
    while len(papers) < MAX_LAYERS and not papers[-1].is_picture:
        leaves, holds_more = _leaves(lab, papers[-1])
        if len(leaves) != 1 or holds_more:
            return [*papers, _side_by_side(papers[-1], leaves)] if leaves else papers
        papers += leaves
    return papers


def _without_strips(lab: np.ndarray, box: Box) -> Paper:
    """Less the strips of bed, gutter or shadow that run along whole sides."""
    paper = measure_paper(lab, box)
    rows, columns = paper.ink.mean(axis=1), paper.ink.mean(axis=0)
    top, bottom, left, right = map(_strip, (rows, rows[::-1], columns, columns[::-1]))
    if not top + bottom + left + right:
        return paper
    inner = Box.between(box.x + left, box.y + top, box.right - right, box.bottom - bottom)
    return measure_paper(lab, inner)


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


def _leaves(lab: np.ndarray, ground: Paper) -> tuple[list[Paper], bool]:
    """The large rectangles on a bed; or elsewhere, those with bare paper along their inside.

    Also whether the ground holds more than those, its labels and its colour bars.
    """
    # A book's dark cover stands out from the bed too, but less than its leaf does.
    strong = cv2.threshold(ground.contrast, 0, 1, cv2.THRESH_OTSU)[1]
    on_bed = []
    for ink in (ground.ink.view(np.uint8), strong)[: 1 + ground.is_dark]:
        boxes, holds_more = _rectangles(ink, ground.is_dark)
        found = [_without_strips(lab, box.moved(*ground.box[:2])) for box in boxes]
        bare = [leaf for leaf in found if leaf.bare_rim >= MIN_INNER_RIM]
        if bare:
            return (
                (found, holds_more)
                if ground.is_dark
                else (bare, holds_more or len(bare) < len(found))
            )
        on_bed += [(found, holds_more)] if found and ground.is_dark else []
    return on_bed[0] if on_bed else ([], False)


def _rectangles(ink: np.ndarray, on_bed: bool) -> tuple[list[Box], bool]:
    ink = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    outlines, _ = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outlines = sorted(outlines, key=cv2.contourArea, reverse=True)
    boxes: list[Box] = []
    holds_more = False
    for outline in outlines:
        area, sides = cv2.contourArea(outline), cv2.minAreaRect(outline)[1]
        if area < 0.05 * cv2.contourArea(outlines[0]):
            break
        is_large = area > (MIN_AREA_ON_BED if on_bed else MIN_AREA) * ink.size
        is_bar = boxes and max(sides) > MAX_SECOND_ASPECT * min(sides)
        if is_large and not is_bar and (box := _within(outline, ink.shape)):
            boxes.append(box)
        elif area < MIN_RECTANGULAR * sides[0] * sides[1]:
            holds_more |= not on_bed or area > 0.4 * cv2.contourArea(outlines[0])
    return boxes, holds_more


def _within(outline: np.ndarray, size: tuple[int, ...]) -> Box | None:
    """The inside of an outline that is a rectangle."""
    shape = cv2.drawContours(np.zeros(size, np.uint8), [outline], 0, (1,), cv2.FILLED)
    # The nearly full rows and columns leave out the wedges of bed beside a leaf that lies askew.
    across, down = (shape.sum(axis=axis) for axis in (0, 1))
    (left, *_, right), (top, *_, bottom) = (
        np.flatnonzero(sums > 0.85 * np.median(sums[sums > 0])).repeat(2) for sums in (across, down)
    )
    inside = shape[top:bottom, left:right]
    if min(inside.shape) < 32 or inside.mean() < 0.98 or inside.sum() < 0.85 * shape.sum():
        return None
    inset = 2 + min(inside.shape) // 200
    return Box.between(left + inset, top + inset, right - inset, bottom - inset)


def _side_by_side(ground: Paper, leaves: list[Paper]) -> Paper:
    """One paper with the ink of several, such as the two pages of an open book."""
    ink, contrast = ground.ink.copy(), ground.contrast.copy()
    pieces = cv2.connectedComponents(ink.view(np.uint8))[1]
    for leaf in leaves:
        place = leaf.box.moved(-ground.box.x, -ground.box.y).slices
        # The leaf's own edge is ink on the ground, and goes with it.
        edge = np.isin(pieces, pieces[place]) & ground.ink
        ink[edge], contrast[edge] = False, 0
        ink[place], contrast[place] = leaf.ink | leaf.is_picture, leaf.contrast
    return replace(ground, ink=ink, contrast=contrast, colours=leaves[0].colours)
