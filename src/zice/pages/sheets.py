"""Tell a sheet of separate figures from a scene, and put its figures in order."""

import cv2
import numpy as np

from zice.arrays import Bools
from zice.images.boxes import Box
from zice.pages.shapes import Shape, disc, filled_shapes, joined, taken_apart

MIN_LARGE_SHEET = 6
MIN_SECOND_SHARE = 0.04
MAX_CLUTTER = 0.07
MIN_SEPARATE_SHARE = 0.8


def separate_figures(shapes: list[Shape], ink: Bools) -> list[Shape]:
    """Those that lie on clean paper, if they hold nearly all the ink; or else one scene."""
    stray = ink.copy()
    for shape in shapes:
        stray[shape.box.slices] &= ~shape.mask
    largest = max(shapes, key=lambda shape: shape.area)
    clean = [shape for shape in shapes if _clutter(shape, stray) < MAX_CLUTTER]
    if len(clean) < MIN_LARGE_SHEET:
        # Beside one large figure, small ones are its details, or a part that the ink hardly joins.
        clean = [shape for shape in clean if shape.area > MIN_SECOND_SHARE * largest.area]
    whole = (
        sum(shape.area for shape in shapes)
        + stray[Box.around([shape.box for shape in shapes]).slices].sum()
    )
    is_sheet = len(clean) > 1 and sum(shape.area for shape in clean) > MIN_SEPARATE_SHARE * whole
    return (shapes if len(clean) >= MIN_LARGE_SHEET else clean) if is_sheet else [joined(shapes)]


def _clutter(shape: Shape, stray: Bools) -> float:
    """The share of stray ink on the paper around a shape."""
    reach = max(max(stray.shape) // 60, 4)
    box = shape.box.grown(reach, stray.shape[::-1])
    outside = np.ones((box.height, box.width), np.uint8)
    outside[shape.box.moved(-box.x, -box.y).slices] = ~shape.mask
    away = cv2.distanceTransform(outside, cv2.DIST_L2, 3)
    ring = stray[box.slices][(away > 0) & (away <= reach)]
    return float(ring.mean()) if len(ring) else 1


def bold_parts(contrast: np.ndarray) -> list[Shape]:
    """The large, strongly coloured things in a scene that is otherwise drawn in faint lines."""
    side = max(contrast.shape)
    bold = cv2.threshold(contrast, 0, 1, cv2.THRESH_OTSU)[1]
    solid = np.zeros(bold.shape, bool)
    for shape in filled_shapes(cv2.morphologyEx(bold, cv2.MORPH_CLOSE, disc(0.002 * side))):
        solid[shape.box.slices] |= shape.mask
    shapes = filled_shapes(
        cv2.morphologyEx(solid.view(np.uint8), cv2.MORPH_OPEN, disc(0.008 * side))
    )
    parts = [part for shape in shapes for part in taken_apart(shape)]
    largest = max((part.area for part in parts), default=0)
    return [part for part in parts if part.area > max(0.3 * largest, 0.04 * contrast.size)]


def in_reading_order(boxes: list[Box]) -> list[int]:
    """Row by row. A row holds the boxes whose middle is above the foot of its highest."""
    left, order = sorted(range(len(boxes)), key=lambda n: boxes[n].middle[1]), []
    while left:
        first = boxes[left[0]]
        row = [n for n in left if boxes[n].middle[1] <= first.bottom - first.height / 8]
        order += sorted(row, key=lambda n: boxes[n].middle[0])
        left = left[len(row) :]
    return order
