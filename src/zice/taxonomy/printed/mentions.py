"""Find the Latin and English names in a text, with the numbers that a key gives them."""

import re
from dataclasses import dataclass, replace

from zice.taxonomy.printed.english import english
from zice.taxonomy.printed.latin import abbreviated, exact, inexact
from zice.taxonomy.printed.vocabulary import Vocabulary
from zice.taxonomy.printed.words import (
    ARTICLES,
    COUNTED,
    PLAIN,
    PLANTS,
    Word,
    figure_numbers,
    words_of,
)

MAX_WORDS = 7
# How much a mention counts, beside a Latin name in a caption.
ENGLISH, DOUBTFUL, IN_PROSE = 0.5, 0.1, 0.005
ROMAN_NUMBER = re.compile("[IVXLC]{2,}")


@dataclass(frozen=True, kw_only=True)
class Mention:
    text: str  # as read
    names: dict[str, float]  # the Latin names that it may be, each with its probability
    weight: float = 1
    numbers: frozenset[int] = frozenset()  # of the figures that it belongs to
    is_latin: bool = True

    @property
    def is_caption(self) -> bool:
        """Whether it is worth showing even where the picture does not bear it out."""
        return self.weight >= (DOUBTFUL if self.is_latin else ENGLISH)


def find_mentions(blocks: list[list[str]], vocabulary: Vocabulary) -> list[list[Mention]]:
    """For each block of a page. The lines of a block follow each other."""
    genera: list[str] = []
    return [_mentions(words_of(lines), genera, vocabulary) for lines in blocks]


def _mentions(words: list[Word], genera: list[str], vocabulary: Vocabulary) -> list[Mention]:
    """Adds to `genera` those that are printed in full, for the abbreviations that follow."""
    mentions: list[Mention] = []
    counted, is_taken, start, opens = "", False, 0, True
    while start < len(words):
        word, length = words[start], 1
        opens = opens or not word.follows_on
        if not word.key:
            last = words[start - 1].key if start else "fig"
            joint = "-" if last == "to" or word.before.strip() == "-" else " "
            if last not in COUNTED:
                goes_on = last in {"", "and", "to"} and not is_taken
                counted, is_taken = counted * goes_on + joint + word.text, False
            opens = True
        elif found := _mention(words[start : start + MAX_WORDS], opens, genera, vocabulary):
            (length, mention), opens = found, True
            if mention.is_latin:
                # A second Latin name has lost its own number.
                counted, is_taken = "" if is_taken else counted, True
                genera.append(max(mention.names, key=mention.names.__getitem__).split()[0])
            mentions.append(replace(mention, numbers=figure_numbers(counted)))
        else:
            genera += [word.key.capitalize()] if word.key in PLANTS else []
            opens = opens and word.key in {*ARTICLES, "or"}
        start += length
    # Numbers that follow their names would each be given to the next name.
    if mentions and not mentions[0].numbers and not words[-1].key:
        return [replace(mention, numbers=frozenset()) for mention in mentions]
    return mentions


def _mention(
    words: list[Word], opens: bool, genera: list[str], vocabulary: Vocabulary
) -> tuple[int, Mention] | None:
    """The name that begins at the first word, which `opens` a phrase or not, and its length."""
    first = words[0]
    if not _may_be_name(words, opens):
        return None
    reading = exact(words, vocabulary)
    # An English name counts only at the head of a caption's phrase. Prose names many animals.
    is_head = opens and not (first.in_prose or first.in_imprint)
    if not reading and is_head and (common := english(words, vocabulary)):
        text, weight = _text(words[: common.length]), ENGLISH if common.is_known else DOUBTFUL
        return common.length, Mention(text=text, names=common.names, weight=weight, is_latin=False)
    if not reading and first.text[0].isupper():
        reading = abbreviated(words, genera, vocabulary) or inexact(words, vocabulary)
    if not reading:
        return None
    author = _author(words[reading.length :])
    return reading.length, Mention(
        text=_text(words[: reading.length]),
        names={name + author: share for name, share in reading.names.items()},
        weight=IN_PROSE if first.in_prose else 1 if reading.is_known else DOUBTFUL,
    )


def _may_be_name(words: list[Word], opens: bool) -> bool:
    """What can be told without the backbone. A page of `Plate IV` and `Fig. 2` never needs it."""
    first, second = words[0], words[1] if len(words) > 1 else None
    has_second = second is not None and len(second.key) > 2 and second.key not in PLAIN
    if first.key in {"north", "south", "east", "west", "summer", "winter"}:
        return has_second and opens and not first.in_prose
    is_initial = len(first.key) == 1 and second is not None and "." in second.before
    if (first.key in PLAIN and not is_initial) or ROMAN_NUMBER.fullmatch(first.text):
        return False
    if len(first.key) < 3 and not has_second:
        return False
    if first.in_imprint:
        # In the names of artists and printers, each word has a capital.
        return has_second and first.text[0].isupper() and not words[1].text.istitle()
    return first.text[0].isupper() or (opens and not first.in_prose)


def _text(words: list[Word]) -> str:
    return words[0].text + "".join(word.before.replace("\n", " ") + word.text for word in words[1:])


def _author(words: list[Word]) -> str:
    """What follows a name in its line and may be its author, with a space before it."""
    if words and words[0].before.strip(" (") in {"", ","} and words[0].key not in PLAIN:
        return f" {words[0].text}" if re.fullmatch("[A-Z][a-z]{2,}", words[0].text) else ""
    return ""
