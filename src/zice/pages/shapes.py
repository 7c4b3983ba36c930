"""Group a paper's ink into the shapes of figures."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import cv2
import numpy as np

from zice.arrays import Bools
from zice.images.boxes import Box

MIN_SIDE = 0.025  # of the paper's longer side
MIN_AREA = 0.0003  # of the paper
MIN_SHARE = 0.012  # of the largest shape
MIN_TYPICAL_SHARE = 0.06  # of the median shape
MIN_ENFOLDED = 0.5  # with so much inside a larger shape's hull, a small shape is part of it
MIN_SHEET = 4  # shapes, for touching figures to be taken apart
MAX_NECK = 0.4  # of the thinner figure's thickness, where two touch


@dataclass(frozen=True)
class Shape:
    box: Box
    mask: Bools  # within its box

    @classmethod
    def of(cls, mask: np.ndarray, x: int = 0, y: int = 0) -> Shape:
        box = Box(*cv2.boundingRect(mask.view(np.uint8)))
        return cls(box._replace(x=box.x + x, y=box.y + y), mask[box.slices] > 0)

    @cached_property
    def area(self) -> int:
        return int(np.count_nonzero(self.mask))

    @property
    def hull(self) -> Shape:
        outlines, _ = cv2.findContours(
            self.mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
        )
        corners = cv2.convexHull(np.vstack(outlines))
        return Shape(
            self.box, cv2.fillConvexPoly(np.zeros_like(self.mask, np.uint8), corners, (1,)) > 0
        )

    def shared_area(self, other: Shape) -> int:
        if not (box := self.box.shared_with(other.box)):
            return 0
        ours, theirs = (one.mask[box.moved(-one.box.x, -one.box.y).slices] for one in (self, other))
        return int(np.count_nonzero(ours & theirs))


def disc(radius: float) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * max(round(radius), 1) + 1,) * 2)


def filled_shapes(ink: np.ndarray, min_side: float = 0) -> list[Shape]:
    """Each connected piece of ink, with all that it encloses."""
    shapes = []
    for outline in cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        box = Box(*cv2.boundingRect(outline))
        if max(box.width, box.height) >= min_side:
            mask = np.zeros((box.height, box.width), np.uint8)
            cv2.drawContours(mask, [outline], 0, (1,), cv2.FILLED, offset=(-box.x, -box.y))
            shapes.append(Shape(box, mask > 0))
    return shapes


def joined(shapes: list[Shape]) -> Shape:
    box = Box.around([shape.box for shape in shapes])
    mask = np.zeros((box.height, box.width), bool)
    for shape in shapes:
        mask[shape.box.moved(-box.x, -box.y).slices] |= shape.mask
    return Shape(box, mask)


def figure_shapes(ink: Bools, pixels: np.ndarray, line_height: float = 0) -> list[Shape]:
    """The figures in ink that is free of text, without rules, labels, colour bars and specks.

    Amid prose, a figure is also larger than a few of its lines.
    """
    side = max(ink.shape)
    closed = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_CLOSE, disc(0.002 * side))
    shapes = [
        shape
        for shape in filled_shapes(closed, MIN_SIDE * side)
        if shape.area > MIN_AREA * ink.size
        and shape.box.area > 10 * line_height**2
        and min(shape.box[2:])
        > (1.4 if max(shape.box[2:]) > 12 * line_height else 2.2) * line_height
        and not _is_furniture(shape, pixels)
    ]
    if len(_weighty(shapes)) >= MIN_SHEET:
        shapes = [part for shape in shapes for part in taken_apart(shape)]
        typical = np.median([shape.area for shape in _weighty(shapes)])
        shapes = [part for shape in shapes for part in _opened(shape, closed, float(typical))]
    return _weighty(_with_enfolded(sorted(shapes, key=lambda shape: -shape.area)))


def _weighty(shapes: list[Shape]) -> list[Shape]:
    areas = np.array([shape.area for shape in shapes])
    kept = areas > MIN_SHARE * areas.max(initial=0)
    if kept.sum() >= MIN_SHEET:
        kept &= areas > MIN_TYPICAL_SHARE * np.median(areas[kept])
    return list(compress(shapes, kept))


def taken_apart(shape: Shape) -> list[Shape]:
    """The figures in a shape, if they meet only at necks that are narrow for their thickness."""
    depth = cv2.distanceTransform(np.pad(shape.mask, 1).view(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    for neck in depth.max() * MAX_NECK * np.array([0.15, 0.3, 0.5, 0.75, 0.99]):
        _, labels, stats, _ = cv2.connectedComponentsWithStats((depth > neck).view(np.uint8))
        areas = stats[1:, cv2.CC_STAT_AREA]
        cores = [labels == n + 1 for n in np.flatnonzero(areas > 0.06 * areas.max(initial=0))]
        limit = MAX_NECK / 2 if len(cores) == 2 and _are_one_animal(*cores) else MAX_NECK
        cores = [core for core in cores if limit * depth[core].max() >= max(neck, 2)]
        if len(cores) > 1:
            return [whole for part in _divided(shape, cores) for whole in taken_apart(part)]
    return [shape]


def _are_one_animal(first: Bools, second: Bools) -> bool:
    """Cores that mirror each other are most often wings, and a far smaller one a tail or a head."""
    small, large = sorted((first.sum(), second.sum()))
    mirrored = max((first & np.flip(second, axis)).sum() for axis in (0, 1))
    return bool(mirrored > 0.65 * large or small < 0.25 * large)


def _opened(shape: Shape, ink: np.ndarray, typical: float) -> list[Shape]:
    """Figures that touch at two places enclose some paper, which hides the necks between them."""
    if shape.area < 1.5 * typical:
        return [shape]
    mask = shape.mask.copy()
    for hole in filled_shapes((shape.mask & (ink[shape.box.slices] == 0)).view(np.uint8)):
        if hole.area > 0.01 * shape.area:
            mask[hole.box.slices] &= ~hole.mask
    parts = taken_apart(Shape(shape.box, mask))
    return parts if len(parts) > 1 and min(part.area for part in parts) > typical / 2 else [shape]


def _divided(shape: Shape, cores: list[Bools]) -> list[Shape]:
    """A part for each core, with the pixels that are nearest to it."""
    from scipy.ndimage import distance_transform_edt  # slow to import, and seldom needed

    numbers = np.zeros(shape.mask.shape, np.int32)
    for number, core in enumerate(cores):
        numbers[core] = number + 1
    nearest = numbers[
        *distance_transform_edt(numbers == 0, return_distances=False, return_indices=True)
    ]
    return [Shape.of(shape.mask & (nearest == n + 1), *shape.box[:2]) for n in range(len(cores))]


def _is_furniture(shape: Shape, pixels: np.ndarray) -> bool:
    """A rule or a leaf's edge; or a label or colour bar, which is square-cut and flat in colour."""
    box, (height, width) = shape.box, pixels.shape[:2]
    short, long = sorted(box[2:])
    at_edge = min(box.x, box.y, width - box.right, height - box.bottom) < 2
    if long > (8 if at_edge and short < 0.05 * min(width, height) else 25) * short:
        return True
    if at_edge and box.area < 0.01 * width * height:
        return True
    if shape.area < 0.9 * box.area:
        return False
    grey = cv2.blur(cv2.cvtColor(pixels[box.slices], cv2.COLOR_RGB2GRAY), (3, 3))
    steps = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return bool(box.area < 0.15 * width * height and (steps <= 3).mean() > 0.6)


def _with_enfolded(shapes: list[Shape]) -> list[Shape]:
    """Join to each shape, the largest first, the much smaller ones that it folds around."""
    groups = []
    while shapes:
        first, *others = shapes
        hull, own, shapes = first.hull, [first], []
        for other in others:
            is_small = other.area < 0.2 * first.area
            is_part = is_small and hull.shared_area(other) > MIN_ENFOLDED * other.area
            (own if is_part else shapes).append(other)
        groups.append(joined(own))
    return groups
