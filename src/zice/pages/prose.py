"""Tell running text by its look alone, which costs far less than OCR."""

import cv2
import numpy as np

from zice.arrays import Bools
from zice.images.boxes import Box

MIN_GLYPHS = 80
MAX_PIECE_LINES, MIN_SURE_ASPECT = 2.6, 20
MIN_LINES = 5
MIN_LINE_GLYPHS = 10
MAX_RAGGED = 0.7  # how far a line's thickness may stray, as a share of its letters' height


def prose_lines(pixels: np.ndarray) -> list[Box]:
    """Lines of many marks of the size of letters, if the paper has several that run one way."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    strokes = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((11, 11), np.uint8))
    dark = cv2.threshold(strokes, 0, 1, cv2.THRESH_OTSU)[1]
    _, labels, stats, middles = cv2.connectedComponentsWithStats(dark, connectivity=4)
    is_mark = stats[:, cv2.CC_STAT_AREA] > 6
    is_mark[0] = False
    if is_mark.sum() < MIN_GLYPHS:
        return []
    found = []
    for height, along in ((stats[:, cv2.CC_STAT_HEIGHT], 0), (stats[:, cv2.CC_STAT_WIDTH], 1)):
        usual = np.median(height[is_mark])
        is_glyph = (height < 3 * usual) & (stats[:, 2 + along] < 15 * usual)
        is_glyph[0] = False
        found.append(_lines(is_glyph[labels], middles[is_glyph & is_mark], usual, along))
    return max(found, key=lambda lines: sum(max(box[2:]) for box in lines))


def apart_from_drawings(lines: list[Box], ink: Bools, height: float) -> list[Box]:
    """Without the short lines that lie in a tall piece of ink, as a fish's rows of scales do."""
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    is_tall = stats[:, 2:4].min(axis=1) > MAX_PIECE_LINES * height
    is_tall[0] = False
    return [
        line
        for line in lines
        if max(line[2:]) > MIN_SURE_ASPECT * min(line[2:])
        or is_tall[pieces[line.slices].astype(int)].sum() < ink[line.slices].sum() / 2
    ]


def _lines(glyphs: Bools, middles: np.ndarray, height: float, along: int) -> list[Box]:
    """`along` is 0 for lines that run across, and 1 for lines that run down."""
    reach = (1, round(2 * height) | 1)[:: -1 if along else 1]
    words = cv2.morphologyEx(glyphs.view(np.uint8), cv2.MORPH_CLOSE, np.ones(reach, np.uint8))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(words)
    members = np.bincount(labels[*middles.round().astype(int).T[::-1]], minlength=count)
    length = stats[:, 2 + along]
    thickness = stats[:, cv2.CC_STAT_AREA] / length
    is_line = (np.abs(thickness / height - 1) < MAX_RAGGED) & (length > 4 * height)
    is_line &= stats[:, 3 - along] < 3 * height + 0.04 * length
    is_line[0] = False
    is_long = is_line & (members >= MIN_LINE_GLYPHS) & (length > 15 * height)
    # Hatching makes lines too, but they hold little of a drawing's marks.
    if is_long.sum() < MIN_LINES or members[is_line].sum() < 0.4 * len(middles):
        return []
    return [Box(*row[:4].tolist()) for row in stats[is_line]]
