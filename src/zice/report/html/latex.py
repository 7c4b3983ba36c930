"""A table as LaTeX that pdfLaTeX compiles, whatever its text, and that fits the page."""

import textwrap
import unicodedata
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from zice.report.html.text import pieces

MAX_LINES = 34  # of one float; a longer table continues in the next
HEADING_WIDTH, CELL_WIDTH = 12, 34  # in characters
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
    # Built from the bottom up, so that every heading ends on the last line.
    head = _row([_lines(Cell(text), HEADING_WIDTH)[::-1] for text in header])[::-1]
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
            *(r"\hline", *head, r"\hline", *part),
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


def _row(columns: list[list[str]]) -> list[str]:
    """A line of LaTeX for each line of a row's tallest cell."""
    return [" & ".join(line) + r" \\" for line in zip_longest(*columns, fillvalue="")]


def _parts(rows: list[list[Cell]]) -> Iterator[list[str]]:
    """The lines of each float. No row is divided between two."""
    part: list[str] = []
    for row in rows:
        lines = _row([_lines(cell, CELL_WIDTH) for cell in row])
        if part and len(part) + len(lines) > MAX_LINES:
            yield part
            part = []
        part += lines
    yield part
