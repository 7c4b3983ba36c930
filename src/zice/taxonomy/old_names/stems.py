"""Reduce Latin words to what survives a change of gender or of spelling."""

import re
from functools import lru_cache

import pandas as pd

from zice.taxonomy.names import parse_name
from zice.taxonomy.tails import HYBRID, SEVERAL

SPELLINGS = {
    r"[^a-z]": "",
    r"ae|oe": "e",
    r"[yj]": "i",
    r"ph": "f",
    r"k|ch": "c",
    r"th": "t",
    r"rh": "r",
    r"w": "v",
    **{f"{letter}{{2,}}": letter for letter in "cfilmnprst"},
}
ENDINGS = {
    r"([^aeiou])er$": r"\1ra",  # niger, nigra
    r"([fg])er(?:us|um|a)$": r"\1ra",  # claviger, clavigera
    r"^(.{3,}?)i?(?:us|um|is|es|os|on|as|a|e|i|o)$": r"\1",
}
OCR_DIGITS = str.maketrans("015", "ols")


def stems(words: pd.Series) -> pd.Series:
    """`stelleri`, `stellerii` and `stellerae` have one stem, and so do `Cysticola`, `Cisticola`."""
    codes, distinct = pd.factorize(words.fillna(""))
    found = pd.Series(distinct, dtype="str").str.lower()
    for pattern, replacement in (SPELLINGS | ENDINGS).items():
        found = found.str.replace(pattern, replacement, regex=True)
    return found.take(codes).set_axis(words.index)


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """As `stems`, for one word."""
    word = word.lower()
    for pattern, replacement in (SPELLINGS | ENDINGS).items():
        word = re.sub(pattern, replacement, word)
    return word


def with_letters(text: str) -> str:
    """OCR puts digits for letters."""
    text = re.sub(r"(?<=[A-Za-z])\d+(?=[a-z])", _letters, text)
    return re.sub(r"(?<=[A-Z])\d+(?=[A-Z])", lambda digits: _letters(digits).upper(), text)


def _letters(digits: re.Match[str]) -> str:
    return digits[0].translate(OCR_DIGITS)


def name_parts(names: pd.Series) -> pd.DataFrame:
    """`genus, epithet, author` and the two stems. A part that is missing or in doubt is empty."""
    parsed = {name: _parts(name) for name in names.unique()}
    columns = ["genus", "epithet", "author"]
    parts = pd.DataFrame([parsed[name] for name in names], names.index, columns, dtype="str")
    return parts.assign(genus_stem=stems(parts["genus"]), stem=stems(parts["epithet"]))


def _parts(text: str) -> tuple[str, str, str]:
    name = parse_name(with_letters(text))
    if not name.words or name.tail.mark in {HYBRID, SEVERAL}:
        return "", "", ""
    genus, epithet, *_ = [*name.canonical.split(), ""]
    author = re.search(r"[^\W\d]{3,}", "" if name.tail.common_name else name.tail.text)
    return genus, epithet, author[0].lower() if author else ""
