"""Where a page's figures and text are, as far as ink and print can tell."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from PIL import Image

from zice.arrays import Bools
from zice.images.boxes import Box
from zice.images.drawing import blank, turned
from zice.pages.leaves import find_papers
from zice.pages.marks import lettered_groups
from zice.pages.page import Page, halved
from zice.pages.paper import Paper
from zice.pages.prose import apart_from_drawings, prose_lines
from zice.pages.shapes import Shape, disc, figure_shapes, filled_shapes, joined
from zice.pages.sheets import separate_figures
from zice.pages.text import Words, is_legible, large_print, read_boxes

# Part of the key of the caches of drawings and figures. Raise it when this package gives other
# results for the same file; tests/pages/test_layout.py notices.
LAYOUT_VERSION = 5

ENCODED_SIDE = 448  # a smaller figure is cut from a closer reading of the scan
MARGIN = 0.03
MAX_KEY_LINES = 12
MIN_PROSE_SHARE = 0.005  # of the paper; five short lines of small print cover as much
MAX_WORD_HEIGHT = 0.02  # of the page
MIN_PLAIN_SHARE, MIN_PLAIN_INK = 0.3, 0.97
MIN_CUT_OUT_SPAN = 0.93


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Shapes and ink are in the pixels of the last paper, and all else in those of the page."""

    page: Page
    papers: list[Paper]
    ink: Bools  # without that of the text
    shapes: list[Shape]  # one for each figure; none on a page of text
    words: list[Words] = field(default_factory=list)
    prose: list[Box] = field(default_factory=list)

    @property
    def paper(self) -> Paper:
        return self.papers[-1]

    @property
    def text(self) -> list[Box]:
        return [line.box for line in self.words] + self.prose

    @property
    def is_cut_out(self) -> bool:
        """Trimmed to its drawing, with no print: someone has chosen this as one figure."""
        drawing = Box.around([shape.box for shape in self.shapes])
        span = max(
            ours / whole for ours, whole in zip(drawing[2:], self.paper.box[2:], strict=True)
        )
        return span > MIN_CUT_OUT_SPAN and not self.text

    def box_of(self, shape: Shape) -> Box:
        """With a margin of paper."""
        margin = round(MARGIN * max(shape.box[2:]))
        return shape.box.grown(margin, self.paper.box[2:]).moved(*self.paper.box[:2])

    def loose_ink(self) -> Bools:
        """On the whole page: what is neither a figure's ink nor the bed."""
        ink = np.zeros(self.page.size[::-1], bool)
        for paper in self.papers:
            ink[paper.box.grown(4, self.page.size).slices] = False
            if not paper.is_picture and (paper is self.paper or not paper.is_dark):
                ink[paper.box.slices] = paper.ink
        for shape in self.shapes:
            ink[shape.box.moved(*self.paper.box[:2]).slices] &= ~shape.mask
        return ink

    def together(self, shapes: list[Shape]) -> Shape:
        """These as one figure, with the loose ink that lies close to them."""
        whole = joined(shapes)
        ink = self.ink.astype(np.uint8)
        ink[whole.box.slices] |= whole.mask
        reach = max(round(0.02 * max(whole.box[2:])), 3)
        near = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
        limit = whole.box.grown(max(whole.box[2:]) // 2, self.paper.box[2:])
        loose = [
            shape
            for shape in filled_shapes(near, reach)
            if shape.box.shared_with(whole.box) and shape.box.shared_with(limit) == shape.box
        ]
        return joined([whole, *loose])

    def shown_box(self, shape: Shape) -> Box:
        """What an encoder is shown of a figure. That is all of a plain plate, since the encoder's
        view trims it, and spares what is too faint to be ink.
        """
        is_alone = all(shape.box.shared_with(one.box) == one.box for one in self.shapes)
        holds_the_ink = self.ink[shape.box.slices].sum() > MIN_PLAIN_INK * self.ink.sum()
        fills = shape.box.area > MIN_PLAIN_SHARE * self.paper.box.area
        is_plain = is_alone and holds_the_ink and fills and not self.text
        return self.paper.box if is_plain else self.box_of(shape)

    def cut(self, shape: Shape, others: list[Shape], rotation: int) -> Image.Image:
        """The figure as an encoder should see it: without text, and without its neighbours."""
        box = self.shown_box(shape)
        scale = ENCODED_SIDE / max(box[2:])
        wanted = round(scale * box.width), round(scale * box.height)
        pixels = halved(self.page.part(box, scale), wanted).copy()
        size = pixels.shape[1::-1]
        inner = box.moved(-self.paper.box.x, -self.paper.box.y)
        if near := [other for other in others if other.box.shared_with(inner)]:
            masks = np.zeros((2, *self.ink.shape), np.uint8)
            for mask, one in zip(masks, (shape, joined(near)), strict=True):
                mask[one.box.slices] = one.mask
            foreign = cv2.dilate(masks[1][inner.slices], disc(2)) & ~masks[0][inner.slices]
            pixels[cv2.resize(foreign, size) > 0] = self.paper.colour_at(inner)
        lines = [part for line in self.text if (part := line.shared_with(box))]
        blank(pixels, [line.moved(-box.x, -box.y).scaled(box[2:], size) for line in lines])
        return turned(pixels, rotation)


def find_layout(page: Page) -> Layout:
    papers = find_papers(page.pixels)
    paper = papers[-1]
    pixels = page.pixels[paper.box.slices]
    leaf = next((one for one in papers if not one.is_dark), paper)
    lettered = 1.0  # the share of the paper; where the ink cannot tell, print may be anywhere
    if leaf is paper and not paper.is_picture:
        lettered = sum(box.area for box in lettered_groups(paper.ink)) / paper.box.area
    prose, line_height = _prose(page, paper) if lettered > MIN_PROSE_SHARE else ([], 0)
    ink = _without(paper, prose)
    if prose and not figure_shapes(ink, pixels, line_height):
        return Layout(page=page, papers=papers, ink=ink, shapes=[], prose=prose)

    words, long = large_print(page, leaf.box, is_likely=lettered > 0)
    prose += long
    ink = _without(paper, [*prose, *(line.box for line in words)])
    shapes = [] if paper.is_picture else figure_shapes(ink, pixels, line_height)
    # A glance can miss a line of a key, whose words then pass for small, slim figures.
    slim = [shape.box.moved(*paper.box[:2]) for shape in shapes if _is_slim(shape, page)]
    if missed := read_boxes(page, [box.grown(3, page.size) for box in slim], words):
        words += [line._replace(text="") for line in missed]
        ink = _without(paper, [*prose, *(line.box for line in words)])
        shapes = figure_shapes(ink, pixels, line_height)
    if shapes:
        shapes = separate_figures(shapes, ink)
    elif paper.is_picture or not prose:  # a picture from edge to edge, or a very faint one
        shapes = [Shape.of(np.ones(ink.shape, bool))]
    return Layout(page=page, papers=papers, ink=ink, shapes=shapes, words=words, prose=prose)


def _prose(page: Page, paper: Paper) -> tuple[list[Box], float]:
    """The lines of running text; and their height, unless they are few enough to be a key."""
    if paper.is_picture or not (lines := prose_lines(page.pixels[paper.box.slices])):
        return [], 0
    height = float(np.median([min(line[2:]) for line in lines]))
    lines = [
        line.moved(*paper.box[:2]).grown(round(height / 4), page.size)
        for line in apart_from_drawings(lines, paper.ink, height)
    ]
    if not is_legible(page, lines):
        return [], 0
    return lines, height * (len(lines) > MAX_KEY_LINES)


def _is_slim(shape: Shape, page: Page) -> bool:
    short, long = sorted(shape.box[2:])
    return short < MAX_WORD_HEIGHT * max(page.size) and long > 3 * short


def _without(paper: Paper, lines: list[Box]) -> Bools:
    ink = paper.ink.copy()
    for line in lines:
        if part := line.shared_with(paper.box):
            ink[part.moved(-paper.box.x, -paper.box.y).slices] = False
    return ink
