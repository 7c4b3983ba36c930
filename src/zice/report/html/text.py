"""The markup of paragraphs and captions: `code`, **a new term**, *a title* and [a link](target).

A link to `#name` without words shows the number of that table, figure or list. Cells and cards
have no markup. In a paragraph or caption, a user's text goes through `literal`.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from markupsafe import Markup

MARKUP = re.compile(
    r"\\(?P<escaped>.)|`(?P<code>[^`]+)`|\*\*(?P<dfn>[^*]+)\*\*|\*(?P<i>[^*]+)\*"
    r"|\[(?P<words>[^\]]*)\]\((?P<a>[^)]+)\)"
)


class Piece(NamedTuple):
    tag: str  # of HTML; empty for plain text
    text: str
    target: str = ""


def literal(text: str) -> str:
    return re.sub(r"[\\`*\[]", r"\\\g<0>", text)


def counted(number: int, noun: str) -> str:
    """`1 plate`, `1,200 plates`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: list[str]) -> str:
    """`a, b and c`. Where an item has an `and` of its own, a comma sets off the last."""
    last = ", and " if any(" and " in item for item in items) else " and "
    return last.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def breakable(text: str) -> Markup:
    """HTML in which a long name may wrap at its joints, and print sets a spread below its mean."""
    return Markup("<wbr>").join(re.split(r"(?<=[_/@])", text.replace(" ± ", "\n± ")))


def pieces(text: str) -> Iterator[Piece]:
    start = 0
    for match in MARKUP.finditer(text):
        yield Piece("", text[start : match.start()])
        tag, start = str(match.lastgroup), match.end()
        if tag == "a":
            yield Piece(tag, match["words"], match[tag])
        else:
            yield Piece("" if tag == "escaped" else tag, match[tag])
    yield Piece("", text[start:])


def as_plain(text: str) -> str:
    return "".join(piece.text for piece in pieces(text))


def as_html(text: str, labels: Mapping[str, str]) -> Markup:
    """`labels` has the number of each table, figure and list, by its name."""

    def element(tag: str, words: str, target: str) -> str:
        if tag == "a":
            return Markup('<a href="{}">{}</a>').format(target, words or labels[target[1:]])
        return Markup("<{0}>{1}</{0}>").format(tag, words) if tag else words

    return Markup().join(element(*piece) for piece in pieces(text))
