"""Tell by the ink alone where there may be print, since OCR costs as much as the encoder."""

import cv2
import numpy as np

from zice.arrays import Bools
from zice.images.boxes import Box

MIN_PIECES = 3
MAX_PIECE_SHARE = 0.7  # of its group's box; a drawing has one piece that spans nearly all
MIN_WORD_ASPECT, MIN_BLOCK_SIDE = 2, 0.1  # the side as a share of the paper's


def groups_of_marks(ink: Bools) -> tuple[list[Box], list[Box]]:
    """Marks that lie close together: those that may be words, and those that may be numbers."""
    reach = max(round(0.008 * max(ink.shape)), 3)
    near = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    boxes = [box for box in _pieces(near) if min(box[2:]) >= 3 and max(box[2:]) >= 6]
    words = [box for box in boxes if max(box[2:]) > 3 * reach and min(box[2:]) >= 4]
    return words, [box for box in boxes if max(box[2:]) <= 3 * reach]


def lettered_groups(ink: Bools) -> list[Box]:
    """The rows and blocks of separate marks, as letters make them."""

    def is_lettered(group: Box) -> bool:
        short, long = sorted(group[2:])
        if long < min(MIN_WORD_ASPECT * short, MIN_BLOCK_SIDE * max(ink.shape)):
            return False
        part = ink[group.slices].view(np.uint8)
        outlines, _ = cv2.findContours(part, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        areas = [Box(*cv2.boundingRect(outline)).area for outline in outlines]
        return len(areas) >= MIN_PIECES and max(areas) < MAX_PIECE_SHARE * group.area

    return list(filter(is_lettered, groups_of_marks(ink)[0]))


def _pieces(ink: np.ndarray) -> list[Box]:
    outlines, links = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    # An outline with a parent is that of a hole.
    return [Box(*cv2.boundingRect(one)) for n, one in enumerate(outlines) if links[0, n, 3] < 0]
