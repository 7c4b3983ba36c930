"""Reduce Latin words to what survives a change of gender or of spelling."""

import re
from functools import lru_cache
from string import ascii_lowercase

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from zice.arrays import Bools, Ints
from zice.taxonomy.names import parse_name
from zice.taxonomy.tails import HYBRID, SEVERAL

BETWEEN_WORDS = b"\xff"  # no UTF-8 text holds it
NOT_LETTERS = bytes(range(255)).translate(None, ascii_lowercase.encode())
SAME_SOUND = bytes.maketrans(b"yjkw", b"iicv")
ENDINGS = {
    r"([^aeiou])er$": r"\1ra",  # niger, nigra
    r"([fg])er(?:us|um|a)$": r"\1ra",  # claviger, clavigera
    r"^(.{3,}?)i?(?:us|um|is|es|os|on|as|a|e|i|o)$": r"\1",
}
ENDING_LETTERS = "aeimnorsu"  # all that `ENDINGS` can add or remove
OCR_DIGITS = str.maketrans("015", "ols")


def stems(words: pd.Series) -> pd.Series:
    """`stelleri`, `stellerii` and `stellerae` have one stem, and so do `Cysticola`, `Cisticola`."""
    codes, distinct = pd.factorize(words.fillna(""))
    found = pd.Series(_respelt(as_array(distinct)), dtype="str")
    for pattern, replacement in ENDINGS.items():
        found = found.str.replace(pattern, replacement, regex=True)
    return found.take(codes).set_axis(words.index)


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """As `stems`, for one word."""
    word = _respell(word.lower().encode(errors="ignore")).decode()
    for pattern, replacement in ENDINGS.items():
        word = re.sub(pattern, replacement, word)
    return word


def shares_stem(words: pa.Array, others: pd.Series) -> Bools:
    """Whether the stem of each word is one of the stems `others`."""
    # Endings are slow to take off, so most words are ruled out by the letters before any ending.
    roots = (pc.ascii_rtrim(each, ENDING_LETTERS) for each in (_respelt(words), as_array(others)))
    found = np.array(pc.is_in(*roots))
    found[found] = pc.is_in(as_array(stems(words.filter(found).to_pandas())), as_array(others))
    return found


def as_array(texts: pd.Series | pd.Index) -> pa.Array:
    return pa.table({"text": pd.Series(texts, dtype="str")})["text"].combine_chunks()


def _respelt(words: pa.Array) -> pa.Array:
    """`_respell` for each word. They go through it as one text, since there may be millions."""
    lower = pc.utf8_lower(words).cast(pa.binary())
    text = pc.binary_join(pa.ListArray.from_arrays([0, len(lower)], lower), BETWEEN_WORDS)
    parts = pc.split_pattern(pa.array([_respell(text[0].as_py())]), BETWEEN_WORDS)
    return parts.flatten()[: len(words)].view(pa.string())


def _respell(text: bytes) -> bytes:
    """Letters alone, with ae and oe as e, ph as f, no h after c, r or t, and few double letters."""
    letters = np.frombuffer(text.translate(None, NOT_LETTERS), np.uint8).copy()
    first, second = letters[:-1], letters[1:]
    first[_is_any(first, b"ao") & _is_any(second, b"e")] = 0
    silent = np.flatnonzero(_is_any(first, b"cprt") & _is_any(second, b"h"))
    first[silent[_is_any(first[silent], b"p")]], second[silent] = ord("f"), 0
    letters = np.frombuffer(letters.tobytes().translate(SAME_SOUND, b"\0"), np.uint8).copy()
    doubled = np.flatnonzero(letters[:-1] == letters[1:])
    letters[doubled[_is_any(letters[doubled], b"cfilmnprst")]] = 0
    return letters.tobytes().replace(b"\0", b"")


def _is_any(letters: Ints, wanted: bytes) -> Bools:
    return np.logical_or.reduce([letters == letter for letter in wanted])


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
