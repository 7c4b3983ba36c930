"""Read the text that may name a page's figures: captions, keys and the figures' numbers."""

import re

from rapidfuzz import fuzz

from zice.images.boxes import Box, Line
from zice.pages.layout import Layout
from zice.pages.marks import groups_of_marks, lettered_groups
from zice.pages.shapes import MIN_SHEET
from zice.pages.sheets import in_reading_order
from zice.pages.text import GLANCE_SIDE, Words, lines_in, read_boxes, read_numbers

MIN_LIKENESS = 75
NEAR_LINES = 4  # prose is read within so many lines of a figure
MAX_LOOKS, MAX_NUMBERS = 150, 400
FOOT = 0.1  # the share of a lone figure's height in which a caption may hide
SIGN_REACH = 0.05  # of the page: how far a caption may run on from the marks that show it
SMALL_PRINT = 0.007  # its height, as a share of the page


def read_small_print(layout: Layout, figures: list[Box], own_text: list[Line]) -> list[Words]:
    """The words that were seen at a glance, and those that take a closer look.

    Prose that a PDF's `own_text` has is not read again.
    """
    page, words = layout.page, [line for line in layout.words if line.text]
    if layout.prose:
        known, near = [line.box for line in own_text], _distinct(layout.prose)
        if len(figures) < MIN_SHEET:  # under a sheet, all of it may be the key
            near = [line for line in near if _is_near(line, figures)]
        near = [line for line in near if not _is_inside(line, known, 0.5)]
        return words + read_boxes(page, _unread(near, words), words)
    scenes = figures if len(figures) == 1 else []
    groups = [box for box in groups_of_marks(layout.loose_ink())[0] if not _is_inside(box, scenes)]
    boxes = []
    for group in sorted(_unread(groups, words), key=lambda box: -box.area)[:MAX_LOOKS]:
        height = min(*group[2:], SMALL_PRINT * max(page.size))
        boxes += lines_in(page, group.grown(round(height) + 6, page.size), height)
    return words + read_boxes(page, _unread(_distinct(boxes), words), words)


def caption_lines(
    layout: Layout, figures: list[Box], words: list[Words], own_text: list[Line], rotation: int
) -> list[Line]:
    """The `words`, with what shows only once the page is upright, in reading order."""
    page = layout.page
    is_lone = len(figures) == 1 and not layout.prose and max(page.size) > GLANCE_SIDE
    foot = _foot(figures[0], layout, rotation) if is_lone else None
    if foot and not words:  # a close look is costly, so it then takes some sign of letters
        signs = [box for box in lettered_groups(layout.loose_ink()) if box.shared_with(foot)]
        reach = round(SIGN_REACH * max(page.size))
        foot = Box.around(signs).grown(reach, page.size).shared_with(foot) if signs else None
    if foot:
        boxes = lines_in(page, foot, SMALL_PRINT * max(page.size))
        words = words + read_boxes(page, _unread(boxes, words), words)
    lines = _with_own_text([line for line in words if line.text], own_text)
    # The figures' numbers matter only if a key may refer to them.
    if len(figures) > 1 and any(
        line.letters and any(map(str.isdigit, line.text)) for line in words
    ):
        known = [line.box for line in lines]
        marks = [b for b in groups_of_marks(layout.loose_ink())[1] if not _is_inside(b, known, 0.5)]
        lines += read_numbers(
            page, sorted(marks, key=lambda box: -box.area)[:MAX_NUMBERS], rotation
        )
    order = in_reading_order([line.box.turned(page.size, rotation) for line in lines])
    return [lines[number] for number in order]


def _with_own_text(words: list[Words], own_text: list[Line]) -> list[Line]:
    """A PDF's text is exact if it was typeset, but on a scanned plate it is often an earlier OCR's
    nonsense. So it gives way where it is unlike what was surely read in its place.
    """

    def rivals(line: Line) -> list[Words]:
        return [
            w
            for w in words
            if _is_inside(w.box, [line.box], 0.3) or _is_inside(line.box, [w.box], 0.3)
        ]

    def is_borne_out(line: Line) -> bool:
        likeness = (
            fuzz.partial_ratio(w.text.lower(), line.text.lower()) for w in rivals(line) if w.letters
        )
        return max(likeness, default=100) >= MIN_LIKENESS

    kept = [line for line in own_text if re.search(r"\w{3}|\d", line.text) and is_borne_out(line)]
    replaced = [rival for line in kept for rival in rivals(line)]
    return kept + [Line(line.text, line.box) for line in words if line not in replaced]


def _foot(figure: Box, layout: Layout, rotation: int) -> Box | None:
    """The lowest part of a figure and what is just below it, where a caption may touch it."""
    size = layout.page.size
    upright = figure.turned(size, rotation)
    upright_size = size[::-1] if rotation % 180 else size
    reach = FOOT * upright.height
    bottom = min(upright.bottom + reach / 4, upright_size[1])
    left, right = upright.x + upright.width / 8, upright.right - upright.width / 8
    foot = Box.between(left, upright.bottom - reach, right, bottom).turned(upright_size, -rotation)
    return foot.shared_with(Box(0, 0, *size))


def _is_near(line: Box, figures: list[Box]) -> bool:
    return any(line.distance_to(figure) < NEAR_LINES * min(line[2:]) for figure in figures)


def _is_inside(box: Box, others: list[Box], share: float = 0.9) -> bool:
    shared = (box.shared_with(other) for other in others)
    return any(part and part.area > share * box.area for part in shared)


def _unread(boxes: list[Box], words: list[Words]) -> list[Box]:
    known = [line.box for line in words if line.text]
    return [box for box in boxes if not _is_inside(box, known, 0.5)]


def _distinct(boxes: list[Box]) -> list[Box]:
    """Of boxes around one line, the longest."""
    kept: list[Box] = []
    for box in sorted(boxes, key=lambda box: -max(box[2:])):
        if not _is_inside(box, kept, 0.6):
            kept.append(box)
    return kept
