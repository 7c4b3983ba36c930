"""Which lines of a page are read together, and which figure a name or a number stands by."""

import re
from collections import Counter
from dataclasses import dataclass
from math import hypot

from zice.images.boxes import Box, Line
from zice.labelling.scans import Scan
from zice.taxonomy.printed.mentions import Mention

NUMBER = re.compile(r"\W*(?:(?:fig|f|no)\W*)?(\d{1,3}) ?[a-z]?\W*", re.IGNORECASE)
# Gaps, in the height of a line.
MAX_WORD_GAP, MAX_OVERLAP, MAX_LINE_GAP, NEAR_LINES = 1.2, 3, 0.7, 3
NEAR_SHARE = 0.25  # of a figure's size, within which text is by it too
RIVAL_DISTANCE = 1.3  # a second figure that is no further than this leaves a number in doubt
CENTRED = 0.08  # of the width of all figures


@dataclass
class Block:
    """Lines that follow each other."""

    rows: list[str]
    box: Box
    last: Box  # of the last row


class Placement:
    """A scan's figures and text, upright."""

    def __init__(self, scan: Scan) -> None:
        ((rotation, _),) = Counter(figure.rotation for figure in scan.figures).most_common(1)
        self.figures = [figure.box.turned(scan.size, rotation) for figure in scan.figures]
        rows = _rows([Line(text, box.turned(scan.size, rotation)) for text, box in scan.lines])
        self.blocks = _blocks([row for row in rows if not NUMBER.fullmatch(row.text)])
        self.numbered: dict[int, set[int]] = {}
        for text, box in rows:
            if (number := NUMBER.fullmatch(text)) and (figure := self._beside(box)) is not None:
                self.numbered.setdefault(int(number[1]), set()).add(figure)

    def by_number(self, mention: Mention) -> set[int]:
        return {figure for number in mention.numbers for figure in self.numbered.get(number, ())}

    def owners(self, found: list[list[Mention]]) -> list[tuple[Mention, set[int]]]:
        """Each mention of each block, with the figures that it is tied to, if any."""
        above = [
            self._above(block.box) if _is_one_name(mentions) else None
            for block, mentions in zip(self.blocks, found, strict=True)
        ]
        if len(set(above) - {None}) == 1:
            above = [
                None if self._is_title(b.box) else n
                for b, n in zip(self.blocks, above, strict=True)
            ]
        return [
            (mention, self.by_number(mention) or ({figure} if figure is not None else set()))
            for mentions, figure in zip(found, above, strict=True)
            for mention in mentions
        ]

    def _beside(self, box: Box) -> int | None:
        # Within the boxes of several figures, the centres decide.
        distances = [_gap(box, f) + 0.1 * hypot(*_offset(box, f)) for f in self.figures]
        first, *others = sorted(range(len(distances)), key=distances.__getitem__)
        if others and distances[others[0]] < RIVAL_DISTANCE * distances[first]:
            return None
        return first if _is_near(box, self.figures[first]) else None

    def _above(self, box: Box) -> int | None:
        over = [
            (_gap(box, figure), number)
            for number, figure in enumerate(self.figures)
            if _offset(box, figure)[1] > figure.height / 4
            and abs(_offset(box, figure)[0]) < figure.width / 2
            and _is_near(box, figure)
        ]
        return min(over)[1] if over else None

    def _is_title(self, box: Box) -> bool:
        """Whether it is centred under the whole sheet."""
        sheet = Box.around(self.figures)
        is_below = all(_offset(box, figure)[1] > figure.height / 4 for figure in self.figures)
        return is_below and abs(_offset(box, sheet)[0]) < max(CENTRED * sheet.width, box.width / 2)


def _is_one_name(mentions: list[Mention]) -> bool:
    latin = {mention.text for mention in mentions if mention.is_latin}
    return len({mention.numbers for mention in mentions}) == 1 and len(latin) <= 1


def _rows(lines: list[Line]) -> list[Line]:
    """OCR may cut a row of print at any space. From the top down."""
    rows: list[Line] = []
    for line in sorted(lines, key=lambda line: line.box.x):
        number = next((n for n, row in enumerate(rows) if _goes_on(row, line)), None)
        if number is None:
            rows.append(line)
        else:
            text, box = rows[number]
            rest = line.text
            if box.right - line.box.x > line.box.height / 2:
                # Each piece has then read a letter of the other.
                text, rest = re.sub(r" [A-Za-z]$", "", text), re.sub(r"^[A-Za-z] ", "", rest)
            rows[number] = Line(f"{text} {rest}", Box.around([box, line.box]))
    return sorted(rows, key=lambda row: row.box.y)


def _goes_on(row: Line, line: Line) -> bool:
    height = min(row.box.height, line.box.height)
    return (
        -MAX_OVERLAP * height < line.box.x - row.box.right < MAX_WORD_GAP * height
        and abs(_offset(row.box, line.box)[1]) < height / 2
        and not (NUMBER.fullmatch(row.text) and NUMBER.fullmatch(line.text))
    )


def _blocks(rows: list[Line]) -> list[Block]:
    blocks: list[Block] = []
    for text, box in rows:
        if block := next((b for b in reversed(blocks) if _follows(b.last, box)), None):
            block.rows.append(text)
            block.box, block.last = Box.around([block.box, box]), box
        else:
            blocks.append(Block([text], box, box))
    return blocks


def _follows(upper: Box, lower: Box) -> bool:
    is_under = lower.x < upper.right and upper.x < lower.right
    return is_under and lower.y - upper.bottom < MAX_LINE_GAP * max(upper.height, lower.height)


def _is_near(text: Box, figure: Box) -> bool:
    reach = max(NEAR_LINES * text.height, NEAR_SHARE * max(figure.width, figure.height))
    return _gap(text, figure) < reach


def _gap(a: Box, b: Box) -> float:
    return hypot(max(a.x - b.right, b.x - a.right, 0), max(a.y - b.bottom, b.y - a.bottom, 0))


def _offset(a: Box, b: Box) -> tuple[float, float]:
    """How far the centre of `a` is to the right of that of `b`, and below it."""
    return a.middle[0] - b.middle[0], a.middle[1] - b.middle[1]
