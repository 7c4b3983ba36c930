"""Read a scientific name as a zoologist does.

A word such as `or`, `van` or `nova` may be an epithet or may not, so a text has several readings.
The backbone chooses among them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from zice.taxonomy.spelling import spellings, tidy
from zice.taxonomy.tails import (
    AUTHOR,
    CROSS,
    DOUBT,
    DOUBTS,
    HYBRID,
    JOINED,
    LATIN_ENDING,
    LETTERS,
    OPEN,
    RANK_MARKS,
    REMARK,
    REMARKS,
    SEVERAL,
    UNCERTAIN,
    YEAR,
    Tail,
    read_tail,
)

WORD = rf"{LETTERS}(?:['-]{LETTERS})*"
END = r"(?=$|[\s,.:;()\[\]/&+\N{MULTIPLICATION SIGN}♂♀]|\?(?!\w))"
CITATION = rf"\(?[A-Z][a-z]+(?:(?:,| &) [A-Z][a-z]+)*, {YEAR}\)?"
PLAIN = re.compile(rf"([A-Z][a-z]+) (?!(?:{REMARKS}|{DOUBTS})\b)([a-z]{{4,}})(?: ({CITATION}))?")
RANKED = re.compile(r"(phylum|class|order|family|genus):? (\S+)", re.IGNORECASE)
GENUS = re.compile(rf"(?=\w\w){WORD}{END}")
SUBGENUS = re.compile(rf" ?[(\[](?!(?i:{DOUBTS})\b)[A-Z][^\W\d]*\.?[)\]](?= ?\w)")
# The sign is the number in `7-punctata`, or the letter in `C. album`.
EPITHET = re.compile(rf"[,.:;]? ?(?:(?P<sign>\d+|[A-Za-z](?=[. ]))[-. ]*)?(?P<word>{WORD}){END}")
SUBSPECIES = re.compile(rf"(?:,? (?P<rank>(?i:{RANK_MARKS}))\.?)? (?P<word>{WORD}){END}")
SUBSPECIES_ENDING = re.compile(r"([aiox]|[aeiou]s|um|[eo]r|on|[ae]ns|[eo]ps|ae|ense|[ai][lr]e)$")
INNER_DOUBT = re.compile(
    rf"(?: (?:{OPEN})\b\.?)?(?:[ ,(\[]*(?:\?|\b(?:{DOUBTS})\b\.?)[)\]]?)+", re.IGNORECASE
)
SURE_AUTHOR = re.compile(rf"[a-z(\[]|[A-Z]\.|\w+,? ?(?:[(\[]?{YEAR}|&|et\b)")


@dataclass(frozen=True)
class Name:
    """One reading. `words` is a taxon above the species, a binomial or a trinomial, or empty."""

    words: tuple[str, ...] = ()
    tail: Tail = Tail()  # noqa: RUF009
    rank: str = ""  # where the text gives it, as in `Order Plecoptera`
    subspecies: str = ""  # an epithet that this reading leaves out
    likely: bool = True  # whether it would be chosen without a backbone

    @property
    def canonical(self) -> str:
        return spellings(self.words)[0]

    def spellings(self) -> list[str]:
        return spellings(self.words) if self.words else []


def readings(text: str) -> list[Name]:
    """Every way to read the text, those with more epithets first."""
    # Most names are plain, and this is the quick way to their one reading.
    if plain := PLAIN.fullmatch(text):
        return [Name((plain[1], plain[2]), read_tail(plain[3] or ""))]
    text = tidy(text)
    if ranked := RANKED.fullmatch(text):
        return [replace(name, rank=ranked[1].lower()) for name in readings(ranked[2])]
    first = GENUS.match(text)
    if not first:
        return []
    genus, rest = first[0].capitalize(), text[first.end() :]
    if subgenus := SUBGENUS.match(rest):
        rest = rest[subgenus.end() :]
    if (doubt := INNER_DOUBT.match(rest)) and EPITHET.match(after := rest[doubt.end() :]):
        literal = [replace(name, likely=False) for name in _species(genus, rest, text.isupper())]
        doubted = list(_species(genus, f"{after} ?", text.isupper()))
        if any(name.likely for name in doubted):
            return literal + doubted
    alone = _genus_alone(genus, rest.strip())
    species = list(_species(genus, rest, text.isupper()))
    if alone and alone.likely:
        species = [replace(name, likely=False) for name in species]
    return [*species, *filter(None, [alone])]


def parse_name(text: str) -> Name:
    """The likeliest reading, cut to what the text is sure of."""
    name = next((name for name in readings(text) if name.likely), Name())
    if name.tail.mark == UNCERTAIN:
        return replace(name, words=name.words[:1])
    is_unclear = name.tail.mark or (name.tail.unread and not name.tail.common_name)
    return replace(name, words=()) if is_unclear else name


def looks_like_a_species(text: str) -> bool:
    """Whether the text has the form of a binomial, unlike `Laridae scan` or `male adult`."""
    words = next((name.words for name in readings(text) if name.likely), ())
    epithet = words[1].rpartition("-")[2] if len(words) > 1 else ""
    return bool(text[:1].isupper() and LATIN_ENDING.search(epithet) and not REMARK.match(epithet))


def _species(genus: str, rest: str, is_upper: bool) -> Iterator[Name]:
    second = EPITHET.match(rest)
    if not second or re.fullmatch(OPEN, second["word"].lower()):
        return
    epithet = "-".join(filter(None, second.groups())).lower().replace("'", "")
    rest = rest[second.end() :]
    third = SUBSPECIES.match(rest)
    if third and (third["word"][0].islower() or third["rank"] or is_upper):
        word, tail = third["word"].lower().replace("'", ""), read_tail(rest[third.end() :].strip())
        is_reserved = any(pattern.match(word) for pattern in (DOUBT, CROSS, REMARK, JOINED))
        is_latin = third["rank"] or (len(word) > 3 and SUBSPECIES_ENDING.search(word))
        likely = word == epithet or bool(is_latin and not is_reserved)
        yield Name((genus, epithet, word), tail, likely=likely)
        if likely:
            yield Name((genus, epithet), tail, subspecies="" if word == epithet else word)
            # Old names part some epithets, as in `novae hollandiae`.
            yield Name((genus, epithet + word), tail, likely=False)
            return
    yield Name((genus, epithet), read_tail(rest.strip()))


def _genus_alone(genus: str, rest: str) -> Name | None:
    """The reading in which no epithet follows, unless a word in the epithet's place is unclear."""
    tail, start = read_tail(rest, after_epithet=False), rest.lstrip(",.:; ")
    opening = start.lstrip("([")
    if not start:
        return Name((genus,))
    if tail.mark in {HYBRID, SEVERAL}:
        opens_with_mark = CROSS.match(opening) or JOINED.match(rest) or REMARK.match(opening)
        return Name((genus,), tail) if opens_with_mark else None
    if tail.unread or re.match(r"\w+\?\w", opening):
        return None
    # A lone `f.` may be an epithet cut short.
    if DOUBT.match(opening) or ((remark := REMARK.match(opening)) and len(remark[0]) > 1):
        return Name((genus,), tail)
    if not re.match(AUTHOR, opening):
        return None
    short = re.match(r"(\w{1,6})\.", start)
    is_author = SURE_AUTHOR.match(start) or (short and not LATIN_ENDING.search(short[1].lower()))
    return Name((genus,), tail, likely=bool(is_author))
