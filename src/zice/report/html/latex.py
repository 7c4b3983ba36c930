"""A table as LaTeX that pdfLaTeX compiles, whatever its text, and that fits the page."""

import textwrap
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from zice.report.html.text import pieces

MAX_LINES = 34  # of one float; a longer table continues in the next
HEADING_WIDTH, CELL_WIDTH = 12, 28  # in characters
STYLES = {"code": r"\texttt", "i": r"\emph", "dfn": r"\emph"}
SYMBOLS = {symbol: f"\\{symbol}" for symbol in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # these two would be read as options of the line break before them
    "*": "{*}",
    "±": r"$\pm$",
    "\N{EN DASH}": "--",
}
# What LaTeX's default font encoding can set, besides ASCII.
LETTERS = "æœøßłÆŒØŁ—“”\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"
ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


class Cell(NamedTuple):
    text: str
    note: str = ""  # set below the text
    bold: bool = False
    interval: tuple[float, float, float] | None = None  # low, value and high, in %


def escape(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def latex_table(
    name: str, caption: str, header: list[str], rows: list[list[Cell]], numeric: list[bool]
) -> str:
    sides = ["r" if is_number else "l" for is_number in numeric]
    words = "".join(
        f"{STYLES[tag]}{{{escape(text)}}}" if tag in STYLES else escape(text)
        for tag, text, _ in pieces(caption)
    )
    head = _row([Cell(text) for text in header], sides, HEADING_WIDTH, "b")
    floats = []
    for number, part in enumerate(_parts(rows)):
        continued = r"\addtocounter{table}{-1}\caption[]{Continued.}"
        lines = [
            r"\begin{table}[htbp]",
            r"\centering\small\setlength{\tabcolsep}{4pt}",
            continued if number else rf"\caption{{{words}}}\label{{tab:{name}}}",
            r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{''.join(sides)}}}",
            *(r"\hline", head, r"\hline"),
            *(_row(row, sides, CELL_WIDTH, "t") for row in part),
            *(r"\hline", r"\end{tabular}}", r"\end{table}", ""),
        ]
        floats.append("\n".join(lines))
    return "% Needs \\usepackage{graphicx}.\n" + "\\clearpage\n".join(floats)


def _character(character: str) -> str:
    if character in SYMBOLS:
        return SYMBOLS[character]
    if not character.isprintable():
        return " "
    if character.isascii() or character in LETTERS:
        return character
    parts = unicodedata.normalize("NFD", character)
    letter, accent = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and accent in ACCENTS:
        return f"\\{ACCENTS[accent]}{{{letter}}}"
    # XeLaTeX and LuaLaTeX read any character. pdfLaTeX would stop, so it prints the code.
    return rf"\ifdefined\Umathcode {character}\else(U+{ord(character):04X})\fi{{}}"


def _lines(cell: Cell, width: int) -> list[str]:
    wrapped = textwrap.wrap(cell.text, width, break_long_words=width > HEADING_WIDTH)
    lines = [rf"\textbf{{{escape(line)}}}" if cell.bold else escape(line) for line in wrapped]
    return lines + ([rf"{{\scriptsize {escape(cell.note)}}}"] if cell.note else [])


def _row(cells: list[Cell], sides: list[str], width: int, anchor: str) -> str:
    def stacked(cell: Cell, side: str) -> str:
        lines = _lines(cell, width)
        if len(lines) < 2:
            return "".join(lines)
        return (
            rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}"
            + r"\\".join(lines)
            + r"\end{tabular}"
        )

    return " & ".join(map(stacked, cells, sides)) + r" \\"


def _parts(rows: list[list[Cell]]) -> Iterator[list[list[Cell]]]:
    start, used = 0, 0
    for number, row in enumerate(rows):
        height = max(len(_lines(cell, CELL_WIDTH)) for cell in row)
        if used and used + height > MAX_LINES:
            yield rows[start:number]
            start, used = number, 0
        used += height
    yield rows[start:]
