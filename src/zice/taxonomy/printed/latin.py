"""Read a Latin name that begins at a word, however OCR has spaced or misspelt it."""

import re
from dataclasses import dataclass

from zice.taxonomy.old_names.stems import stem
from zice.taxonomy.printed.vocabulary import Vocabulary
from zice.taxonomy.printed.words import PLAIN, PLANTS, Word

MAX_WORDS = 4  # of a name with stray spaces
MAX_ABBREVIATION = 5
MAX_READINGS = 40
MIN_JOINED = 10  # letters of a word that may be a name without its space
EPITHET_ENDING = re.compile(r"..([aiox]|[aeiouy]s|um|[eo]r|on|[ae]ns|[eo]ps|[^e]e)$")
GENUS_ENDING = re.compile(r"..([aox]|[aeiouy]s|um|[eo]r|on|[eo]ps)$")
PLAINLY_LATIN = re.compile(r"...(a|us|um|is|ii|ae)$")
SHARE_AS_READ = 0.04  # for each edit, that a near miss of a known name is another name after all


@dataclass(frozen=True)
class Reading:
    """`names` has what may have been printed, each with its probability."""

    length: int  # in words
    names: dict[str, float]
    is_known: bool = True  # whether the backbone has the name, or at least its genus


def shared(names: list[str] | tuple[str, ...], total: float = 1) -> dict[str, float]:
    return dict.fromkeys(names, total / len(names)) if names else {}


def exact(words: list[Word], vocabulary: Vocabulary) -> Reading | None:
    for length in range(min(len(words), MAX_WORDS), 0, -1):
        run = words[:length]
        names = vocabulary.latin["".join(word.key for word in run)]
        if names and all(word.key for word in run) and all(map(_may_continue, run[1:])):
            return Reading(length, shared(names))
    return None


def abbreviated(words: list[Word], genera: list[str], vocabulary: Vocabulary) -> Reading | None:
    """`P. machaon`, after `genera` were printed in full."""
    if len(words) < 2 or len(words[0].key) > MAX_ABBREVIATION or words[1].before.strip() != ".":
        return None
    start, epithet = words[0].key.capitalize(), words[1]
    if epithet.key in PLAIN or epithet.in_imprint or len(epithet.key) < 3:
        return None
    users = sorted({genus for genus in vocabulary.epithets[epithet.key] if genus.startswith(start)})
    if genus := next((genus for genus in reversed(genera) if genus.startswith(start)), None):
        full = Word(genus, genus.lower(), "", epithet.in_prose, epithet.in_imprint)
        if genus in users:
            return Reading(2, {f"{genus} {epithet.key}": 1})
        return _binomial(full, epithet, vocabulary)
    # A capital would make it a person with an initial.
    if (
        epithet.text.islower()
        and _is_epithet(epithet, vocabulary)
        and 0 < len(users) <= MAX_READINGS
    ):
        return Reading(2, shared([f"{genus} {epithet.key}" for genus in users]), is_known=False)
    return None


def inexact(words: list[Word], vocabulary: Vocabulary) -> Reading | None:
    """A name that the backbone lacks as it stands: an old one, or a misread one."""
    first = words[0]
    if len(first.key) < 3 or first.key in PLAIN or first.key in PLANTS or first.in_imprint:
        return None
    if len(words) > 1 and (words[1].follows_on or words[1].before == "\n"):
        if words[1].key in {"sp", "spec", "spp"} and (genus := vocabulary.genera[first.key]):
            return Reading(2, shared(genus))
        if len(words) > 2 and (mended := _rejoined(words[:3], vocabulary)):
            return mended
        if reading := _binomial(first, words[1], vocabulary):
            return reading
    return _parted(first, vocabulary) if len(first.key) >= MIN_JOINED else None


def _binomial(genus: Word, epithet: Word, vocabulary: Vocabulary) -> Reading | None:
    if epithet.key in PLAIN or len(epithet.key) < 2 or genus.key in PLANTS:
        return None
    # In `7-punctata` the number is part of the epithet.
    spelt = epithet.text.lower() if epithet.text[0].isdigit() else epithet.key
    as_read = f"{genus.key.capitalize()} {spelt}"
    has_genus, is_epithet = bool(vocabulary.genera[genus.key]), _is_epithet(epithet, vocabulary)
    has_epithet = is_epithet and bool(vocabulary.stems[stem(epithet.key)])
    # Prose is full of words that happen to be a genus, or nearly a name.
    if genus.in_prose or epithet.before == "\n":
        is_sure = has_genus and has_epithet and genus.text[1:].islower() == epithet.text.islower()
        return Reading(2, {as_read: 1}) if is_sure and PLAINLY_LATIN.search(spelt) else None
    near, edits = vocabulary.latin.nearest(genus.key + epithet.key)
    # `Buteo vulgaris` is an old name of a buzzard, and no misreading of `Bufo vulgaris`.
    if near and not (has_genus and vocabulary.epithets[epithet.key]):
        doubt = SHARE_AS_READ * edits**2
        return Reading(2, shared(near, 1 - doubt) | {as_read: doubt})
    if has_genus:
        return Reading(2, {as_read: 1}) if is_epithet else None
    if not (is_epithet and GENUS_ENDING.search(genus.key)):
        return None
    if not (vocabulary.epithets[epithet.key] or PLAINLY_LATIN.search(spelt)):
        return None
    genera, _ = vocabulary.genera.nearest(genus.key, strictly=True)
    mended = shared([f"{other} {spelt}" for other in genera], 0.5)
    return Reading(2, mended | {as_read: 1 - sum(mended.values())}, is_known=False)


def _rejoined(words: list[Word], vocabulary: Vocabulary) -> Reading | None:
    """Three words, if a stray space has cut the genus or the epithet in two."""
    if not all(word.key and word.follows_on and not word.in_prose for word in words[1:]):
        return None
    a, b, c = (word.key for word in words)
    if vocabulary.genera[a] and vocabulary.epithets[b]:
        return None
    for genus, epithet in ((a, b + c), (a + b, c)):
        if vocabulary.genera[genus] and vocabulary.epithets[epithet]:
            return Reading(3, {f"{genus.capitalize()} {epithet}": 1})
    near, edits = vocabulary.latin.nearest(a + b + c, strictly=True)
    shorter, fewer = vocabulary.latin.nearest(a + b)
    return Reading(3, shared(near)) if near and (not shorter or edits < fewer) else None


def _parted(word: Word, vocabulary: Vocabulary) -> Reading | None:
    """One word, if it is a name that has lost its space."""
    key = word.key
    if word.in_prose or vocabulary.genera[key]:
        return None
    cuts = [n for n in range(4, len(key) - 4) if vocabulary.genera[key[:n]]]
    names = [f"{key[:n].capitalize()} {key[n:]}" for n in cuts if vocabulary.epithets[key[n:]]]
    names = [name for name in names if name.split()[0].lower() not in PLANTS]
    names = names or vocabulary.latin.nearest(key, strictly=True)[0]
    return Reading(1, shared(names)) if names else None


def _is_epithet(word: Word, vocabulary: Vocabulary) -> bool:
    """By its form, unless it is the English name of an animal, as in `Carolina Pigeon`."""
    is_used = bool(vocabulary.epithets[word.key])
    if len(vocabulary.english_endings[word.key]) > (3 if is_used else 0):
        return False
    return is_used or bool(EPITHET_ENDING.search(word.key))


def _may_continue(word: Word) -> bool:
    return word.before.strip() in {"", ".", ",", "-"}
