"""Read a scientific name as a zoologist does."""

import html
import re
import unicodedata
from dataclasses import dataclass, replace

LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "Æ": "Ae", "Œ": "Oe", "ß": "ss", "ø": "o"})
UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
OPEN = {"sp", "spp", "spec", "species", "indet", "gen"}
UNCERTAIN = {"cf", "cfr", "conf", "aff", "nr", "near", "prope"}
RANK_MARKS = {"var", "subsp", "ssp", "subspec", "f", "forma", "form", "ab", "morph", "race"}
# Lower-case words that open an author's name or a remark, and so end the name itself.
NOT_EPITHETS = re.compile(
    r"v[ao]n|de[lnrs]?|dell[ae]|d[aiou]|dos|l[ae]|te[nr]?|zur?|ex|in|et|and|en|or|al|of|the|non"
    r"|nec|auct(orum)?|sensu|sec|emend|nov[ao]?|nom|mihi|partim|agg|complex|group|d'[A-Z].*"
)
LATIN_ENDING = re.compile(r"([aeio]|[aeiouy][rsx]|um|on|[pn]s)$")
WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
SUBGENUS = re.compile(r"^(\S+)\s*[(\[][^\W\d]+\.?[)\]]\s*(?=[^\W\d])")
HYBRID = re.compile("\N{MULTIPLICATION SIGN}| [xX] ")
# After a comma it may be an English name instead, so there the first word must look Latin.
SECOND_NAME = re.compile(
    r"(?:(?:[&+;/]| and| en| et| or) +[A-Z](?:[a-z]+|\.)"
    r"|, +[A-Z](?:[a-z]+(?:[aox]|[uiepy]s|um)|\.))"
    r" ([a-z]{4,})\b"
)
RANKED = re.compile(r"(phylum|class|order|family|genus):? (\S+)", re.IGNORECASE)


@dataclass(frozen=True)
class Name:
    """`words` is a taxon above the species, a binomial or a trinomial; empty if unreadable."""

    words: tuple[str, ...] = ()
    author: str = ""
    note: str = ""
    rank: str = ""  # where the text gives it, as in `Order Plecoptera`
    several: bool = False  # the text names more than one species

    @property
    def canonical(self) -> str:
        return _without_accents(" ".join(self.words).translate(UMLAUTS))

    def spellings(self) -> list[str]:
        """What to look up, in order: `ü` as `ue` or `u` (ICZN 32.5.2), then without subspecies."""
        forms = [" ".join(self.words[:length]) for length in (3, 2)]
        if not forms[0].isascii():
            forms = [_without_accents(v) for form in forms for v in (form.translate(UMLAUTS), form)]
        return list(dict.fromkeys(filter(None, forms)))


def parse_name(text: str) -> Name:
    text = _tidy(text)
    if ranked := RANKED.fullmatch(text):
        return replace(parse_name(ranked[2]), rank=ranked[1].lower())
    if HYBRID.search(text):
        return Name(note="a hybrid")
    if any(not NOT_EPITHETS.fullmatch(word) for word in SECOND_NAME.findall(text)):
        return Name(note="names more than one species", several=True)
    tokens = SUBGENUS.sub(r"\1 ", text).replace("?", " ? ").replace("(", " (").split()
    first = tokens[0].rstrip(",.:;") if tokens else ""
    if len(first) < 2 or not WORD.fullmatch(first):
        return Name(note="does not start with a taxon's name written in full")

    words, rest = [first.capitalize()], tokens[1:]
    while rest and len(words) < 3:
        word = rest[0].rstrip(",.:;").lower()
        if word == "?" or (word in UNCERTAIN and (len(words) == 1 or len(rest) == 1)):
            return Name(tuple(words[:1]), note="the species is marked as uncertain")
        if word in OPEN:
            return Name(tuple(words))
        if word in RANK_MARKS and len(words) == 2 and len(rest) > 1:
            rest = rest[1:]
        elif _is_epithet(rest, capital_allowed=len(words) == 1 or text.isupper()):
            words.append(word.replace("'", ""))
            rest = rest[1:]
        else:
            break
    return Name(tuple(words), author=" ".join(rest))


def looks_like_a_species(text: str) -> bool:
    """`Larus antiquus` does, and `Laridae scan` or `male adult` does not."""
    words = parse_name(text).words
    return text[:1].isupper() and len(words) > 1 and bool(LATIN_ENDING.search(words[1]))


def _is_epithet(tokens: list[str], capital_allowed: bool) -> bool:
    token, following = tokens[0], " ".join(tokens[1:])
    word = token.rstrip(",.:;")
    if len(word) < 2 or not WORD.fullmatch(word) or NOT_EPITHETS.fullmatch(word):
        return False
    if word[0].islower():
        return True
    # Old captions give some epithets a capital; an author is abbreviated, dated or has company.
    abbreviated = token.endswith(".") and not LATIN_ENDING.search(word.lower())
    cited = re.match(r"[(\[]?\d{4}|&|et\b", following) or NOT_EPITHETS.fullmatch(word.lower())
    return capital_allowed and not abbreviated and not cited


def _tidy(text: str) -> str:
    text = re.sub(r"</?(i|em|b)>", "", html.unescape(text))
    text = unicodedata.normalize("NFKC", text).translate(LIGATURES)
    text = re.sub("[\u00ad\u200b\ufeff]", "", text).replace("\u2019", "'")
    text = re.sub(r'[_*†"“”]', " ", re.sub("[\u2010-\u2013]", "-", text))
    return " ".join(text.strip("' ").split())


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
