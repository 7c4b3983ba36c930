"""Find the printed words of a page, and read them whichever way they run."""

import re
from collections import Counter
from typing import NamedTuple

import cv2
import numpy as np

from zice.images.boxes import Box, Line
from zice.pages import ocr
from zice.pages.page import Page

GLANCE_SIDE = 576  # shows all text that an encoder could read
GLIMPSE_SIDE = GLANCE_SIDE // 2
CLOSE_LINE_HEIGHT = 16  # small print is enlarged to this, to be found
MAX_CLOSE_PIXELS = 1_000_000  # the detector keeps 200 MB for each million, on each core
MIN_PRINT_CONFIDENCE, MIN_CONFIDENCE, SURE, CERTAIN, BEYOND_DOUBT = 0.5, 0.6, 0.8, 0.9, 0.96
WIDE_STRETCH = 2.2
SAMPLED_LINES, SAMPLE_ASPECT = 3, 10
MIN_LETTERS = 3
MIN_PROSE_LINES = 8
MIN_DENSE_LINES, MIN_FOUND_HEIGHT = 4, 11
MAX_HEIGHT, MAX_UNREAD_HEIGHT = 0.25, 0.15  # of the page
MAX_PLAIN_HEIGHT = 0.03  # of the page; larger letters must be read surely
MAX_STROKE = 0.08  # half the width of a letter's stroke, as a share of its line's height
SETTLING_LETTERS = 20  # so many that were read one way tell how the page's other lines run


class Words(NamedTuple):
    """A line that was read."""

    text: str  # empty if it is print that is still to be read closely
    box: Box
    rotation: int  # that makes it upright
    letters: int  # how many of them speak for that rotation: none unless it was read surely


def large_print(page: Page, area: Box, is_likely: bool = True) -> tuple[list[Words], list[Box]]:
    """What shows at a glance, on paper or over a picture: words, and prose that is left unread.

    Unless the ink makes print likely, a glimpse at half the size must first show some.
    """
    if not is_likely and not _lines(page, area, min(GLIMPSE_SIDE / max(area[2:]), 1)):
        return [], []
    scale = min(GLANCE_SIDE / max(area[2:]), 1)
    boxes = _lines(page, area, scale)
    heights = [min(box[2:]) for box in boxes if _is_long(box)]
    # A few tiny lines are all that a glance shows of dense print.
    if len(heights) >= MIN_DENSE_LINES and scale * np.median(heights) < MIN_FOUND_HEIGHT:
        boxes = _lines(page, area, 2 * scale)
    long = list(filter(_is_long, boxes))
    prose = long if len(long) >= MIN_PROSE_LINES else []
    # Hatching and spots are taken for text too, so the rest counts only if it can be read.
    return read_boxes(page, [box for box in boxes if box not in prose]), prose


def lines_in(page: Page, area: Box, line_height: float) -> list[Box]:
    """The lines of about that height, which is looked at closely if it is small."""
    scale = min(max(CLOSE_LINE_HEIGHT / line_height, 0.5), 3)
    return ocr.find_lines(page, area, min(scale, (MAX_CLOSE_PIXELS / area.area) ** 0.5))


def letters_by_rotation(words: list[Words]) -> Counter[int]:
    letters: Counter[int] = Counter()
    for line in words:
        letters[line.rotation] += line.letters
    return letters


def read_boxes(page: Page, boxes: list[Box], known: list[Words] | None = None) -> list[Words]:
    """Those that hold print. Lines that are `known` show which way to try first."""
    found: list[Words] = []
    letters = letters_by_rotation(known or [])
    for box in sorted(boxes, key=lambda box: -max(box[2:])):
        ways = (90, 270) if box.height > 1.5 * box.width else (0, 180)
        first, second = sorted(ways, key=lambda rotation: -letters[rotation])
        readings = {first: ocr.read_line(page, box, first)}
        # The recogniser makes something of text that is upside down too, so both are compared.
        if letters[first] < SETTLING_LETTERS and (first or readings[first].confidence < 0.95):
            readings[second] = ocr.read_line(page, box, second)
        rotation = max(readings, key=lambda way: _merit(readings[way]))
        reading = readings[rotation]
        # Small capitals beside a large script come out too narrow to be read.
        if MIN_PRINT_CONFIDENCE < reading.confidence < CERTAIN and max(box[2:]) > 4 * min(box[2:]):
            reading = max(reading, ocr.read_line(page, box, rotation, WIDE_STRETCH), key=_merit)
        if words := _as_words(page, box, reading, rotation):
            found.append(words)
            letters[rotation] += words.letters
    return found


def is_legible(page: Page, lines: list[Box]) -> bool:
    """Whether marks that look like prose are letters, and not rows of small shells."""
    for line in sorted(lines, key=lambda box: -max(box[2:]))[:SAMPLED_LINES]:
        length = SAMPLE_ASPECT * min(line[2:])
        start = line._replace(width=min(line.width, length), height=min(line.height, length))
        if any(words.letters for words in read_boxes(page, [start])):
            return True
    return False


def _lines(page: Page, area: Box, scale: float) -> list[Box]:
    """The detector takes many an animal for one huge letter."""
    lines = ocr.find_lines(page, area, scale)
    return [line for line in lines if min(line[2:]) < MAX_HEIGHT * max(page.size)]


def _merit(reading: ocr.Reading) -> float:
    return reading.confidence * len(reading.text) ** 0.3


def _as_words(page: Page, box: Box, reading: ocr.Reading, rotation: int) -> Words | None:
    text, confidence = reading
    own = re.findall(r"[^\W\d_]", text.lower())
    is_varied = len(set(own)) > 4
    words = Words(text, box, rotation, len(own) * (is_varied and confidence > SURE))
    # Over a picture, the strokes of letters cannot be told from their ground.
    if len(own) > 4 and len(set(own)) > 2 and confidence > (CERTAIN if is_varied else BEYOND_DOUBT):
        return words
    if len(own) < MIN_LETTERS or _is_solid(page.pixels[box.slices]):
        return None
    is_plain = min(box[2:]) <= MAX_PLAIN_HEIGHT * max(page.size) or _is_long(box)
    if confidence >= (MIN_CONFIDENCE if is_plain else SURE if is_varied else CERTAIN):
        return words
    # Print that is too blurred, or in another script, is no caption, but must still be blanked.
    is_print = confidence > MIN_PRINT_CONFIDENCE and max(box[2:]) > 3 * min(box[2:])
    is_print &= min(box[2:]) < MAX_UNREAD_HEIGHT * max(page.size)
    return Words("", box, rotation, 0) if is_print and len(set(own)) > 2 else None


def read_numbers(page: Page, boxes: list[Box], rotation: int) -> list[Line]:
    """Those of the boxes that hold a figure's number."""
    lines = []
    for box in boxes:
        text, confidence = ocr.read_line(page, box.grown(max(box[2:]) // 3, page.size), rotation)
        if confidence >= SURE and re.fullmatch(r"\d{1,3}[a-z]?\.?", text):
            lines.append(Line(text, box))
    return lines


def _is_long(box: Box) -> bool:
    return max(box[2:]) > 8 * min(box[2:])


def _is_solid(pixels: np.ndarray) -> bool:
    """A shell, or a row of moths, can read as a word, but is one piece, or has thick parts."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1]
    ink = light if light[[0, -1]].mean() + light[:, [0, -1]].mean() < 1 else 1 - light
    pieces = cv2.connectedComponentsWithStats(ink)[2][1:, cv2.CC_STAT_AREA]
    if not len(pieces) or (
        pieces.max() > 0.7 * pieces.sum() and max(ink.shape) < 3 * min(ink.shape)
    ):
        return True
    depth = cv2.distanceTransform(np.pad(ink, 1), cv2.DIST_L2, 3)
    return bool(np.quantile(depth[depth > 0], 0.95) > 1 + MAX_STROKE * min(ink.shape))
