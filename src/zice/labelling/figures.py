"""Settle a page's figures: the layout proposes shapes, and the encoder's view of them decides."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from PIL import Image

from zice.arrays import Floats
from zice.images.boxes import Box, Line
from zice.labelling.page_sense import PageSense
from zice.pages.captions import caption_lines, read_small_print
from zice.pages.layout import Layout
from zice.pages.shapes import Shape
from zice.pages.sheets import bold_parts, in_reading_order
from zice.pages.text import Words
from zice.pages.turning import ROTATIONS, by_print, rotation_by_print

MAX_FEW = 4  # so many shapes may be views or details of one animal
SURE_ANIMAL_ODDS, NO_ANIMAL_ODDS = 3, -4
MIN_ANIMAL_SHARE = 0.75  # of the drawn area, on a sheet; a scene has more plants and ground
SAME_ANIMAL_COSINE, SAME_ANIMAL_AREA = 0.9, 0.35
DETAIL_COSINE, DETAIL_AREA = 0.77, 0.35
MIN_SOLIDITY = 0.85
MAX_ASKED = 3
OWN_TURN_LOG_ODDS = 5.0  # for a figure to lie another way than its page


@dataclass(frozen=True)
class Found:
    shape: Shape
    features: Floats  # of unit length
    rotation: int = 0


class FigureFinder:
    def __init__(
        self, layout: Layout, encode: Callable[[list[Image.Image]], Floats], sense: PageSense | None
    ) -> None:
        """Without `sense`, the ink alone settles the figures, and the print which way is up."""
        self.layout, self.encode, self.sense = layout, encode, sense

    def __call__(self, own_text: list[Line]) -> tuple[list[tuple[Box, Found]], list[Line]]:
        """The figures in reading order, and the text near them, with a PDF's `own_text`."""
        layout = self.layout
        if not layout.shapes:
            return [], []
        found = self._figures()
        boxes = [layout.box_of(one.shape) for one in found]
        words = read_small_print(layout, boxes, own_text)
        found, rotation = self._upright(found, words)
        lines = caption_lines(layout, boxes, words, own_text, rotation)
        order = in_reading_order([box.turned(layout.page.size, rotation) for box in boxes])
        return [(boxes[number], found[number]) for number in order], lines

    def _figures(self) -> list[Found]:
        layout, shapes = self.layout, self.layout.shapes
        is_one = len(shapes) == 1 or (len(shapes) <= MAX_FEW and layout.is_cut_out)
        if not is_one:
            parts = self._encoded(shapes)
            if not self.sense:
                return parts
            if sheet := self._as_sheet(parts):
                return sheet
            shapes = self._drawn(parts)
        (whole,) = self._encoded([layout.together(shapes)])
        # Butterflies are set out side by side even over a landscape, where birds make a scene.
        if self.sense and self.sense.content.subject(whole.features) == "butterfly":
            shapes = (
                layout.shapes if is_one and len(shapes) > 1 else bold_parts(layout.paper.contrast)
            )
            if len(shapes) > 1 and (sheet := self._as_sheet(self._encoded(shapes))):
                return sheet
        return [whole]

    def _encoded(self, shapes: list[Shape]) -> list[Found]:
        images = [self._cut(shape, shapes, 0) for shape in shapes]
        return list(map(Found, shapes, self.encode(images), strict=True))

    def _cut(self, shape: Shape, shapes: list[Shape], rotation: int) -> Image.Image:
        return self.layout.cut(shape, [other for other in shapes if other is not shape], rotation)

    def _odds(self, parts: list[Found]) -> Floats:
        assert self.sense
        return self.sense.content.animal_odds(np.array([part.features for part in parts]))

    def _drawn(self, parts: list[Found]) -> list[Shape]:
        """The shapes of a scene: without blocks of text, and without all that dwarfs its animal."""
        assert self.sense
        areas = np.array([part.shape.area for part in parts])
        kept = self.sense.content(np.array([part.features for part in parts])) != "text"
        animals = self._odds(parts) > SURE_ANIMAL_ODDS
        if animals.any() and areas[animals].sum() < 0.15 * areas[kept].sum():
            kept = animals
        return [
            part.shape for part, keep in zip(parts, kept, strict=True) if keep or not kept.any()
        ]

    def _as_sheet(self, parts: list[Found]) -> list[Found] | None:
        """The separate animals, unless the parts are a scene or show one animal."""
        assert self.sense
        features = np.array([part.features for part in parts])
        areas, odds = np.array([part.shape.area for part in parts]), self._odds(parts)
        likeness = features @ features.T - 2 * np.eye(len(parts))
        is_sure = odds > SURE_ANIMAL_ODDS
        # A hinge, a leg or a foot is small, and unlike every figure of some size.
        typical = np.median(areas[is_sure]) if is_sure.sum() > MAX_FEW else areas.max()
        is_large = areas >= DETAIL_AREA * typical
        is_figure = is_large | (likeness[:, is_large].max(axis=1) > DETAIL_COSINE)
        if is_sure.sum() > MAX_FEW:
            # A tiny shell is blurred, and so unlike the others, but it is solid.
            is_figure |= [part.shape.area > MIN_SOLIDITY * part.shape.hull.area for part in parts]
        is_figure &= odds > NO_ANIMAL_ODDS
        drawn = areas[self.sense.content(features) != "text"].sum()
        animals = is_figure & is_sure
        if animals.sum() <= MAX_FEW:
            is_figure = animals
            largest = (areas * animals).argmax()
            others = animals & (np.arange(len(parts)) != largest)
            is_alike = (likeness[largest] > SAME_ANIMAL_COSINE) & (
                areas > SAME_ANIMAL_AREA * areas[largest]
            )
            if is_alike[others].all() or areas[animals].sum() < MIN_ANIMAL_SHARE * drawn:
                return None
        return [part for part, keep in zip(parts, is_figure, strict=True) if keep]

    def _upright(self, found: list[Found], words: list[Words]) -> tuple[list[Found], int]:
        """Each figure as it is when turned upright, and the rotation of the page."""
        shapes = [one.shape for one in found]

        @cache
        def view(number: int, rotation: int) -> Found:
            if not rotation:
                return found[number]
            (features,) = self.encode([self._cut(shapes[number], shapes, rotation)])
            return Found(shapes[number], features, rotation)

        numbers, rotation = range(len(found)), rotation_by_print(words)
        if not self.sense:
            return [view(number, rotation) for number in numbers], rotation
        uprightness = self.sense.uprightness

        def score(number: int, rotation: int) -> float:
            return float(uprightness(view(number, rotation).features))

        is_doubted = np.mean([score(number, 0) for number in numbers]) < 0
        if rotation or is_doubted:
            # The largest few figures speak for their page, though not each on its own.
            asked = sorted(numbers, key=lambda number: -shapes[number].area)[:MAX_ASKED]
            odds = dict(zip(ROTATIONS.tolist(), by_print(words), strict=True))
            rotation = max(
                sorted({0, rotation, *((90, 270) if is_doubted else ())}),
                key=lambda way: odds[way] + sum(score(n, way) for n in asked) / len(asked) ** 0.5,
            )

        def own_rotation(number: int) -> int:
            if len(found) == 1 or score(number, rotation) > -OWN_TURN_LOG_ODDS / 2:
                return rotation
            best = max(((rotation + by) % 360 for by in (90, 270)), key=partial(score, number))
            gain = score(number, best) - score(number, rotation)
            return best if gain > OWN_TURN_LOG_ODDS else rotation

        return [view(number, own_rotation(number)) for number in numbers], rotation
