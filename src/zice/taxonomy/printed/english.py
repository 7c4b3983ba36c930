"""Read an English name that begins at a word."""

from collections.abc import Callable

from zice.taxonomy.printed.latin import MAX_READINGS, Reading, exact, shared
from zice.taxonomy.printed.vocabulary import Vocabulary
from zice.taxonomy.printed.words import PLAIN, Word

WHOLE_NAME_SHARE = 0.8  # of a name's meaning, where longer names end in it too
MIN_SURE_LETTERS = 12  # of a name that is misread


def english(words: list[Word], vocabulary: Vocabulary) -> Reading | None:
    """The longest name that fills a phrase, or is followed only by a remark or a Latin name."""
    in_line = _length(words, lambda word: word.follows_on)
    wrapped = _length(words, lambda word: not word.before.strip())

    def ends_at(length: int) -> bool:
        if length in {in_line, wrapped} or exact(words[length:], vocabulary):
            return True
        # `Tiger Beetle` names no tiger, and `Head of the male` no fish.
        return length > 1 and (words[length].key in PLAIN or words[length].text.islower())

    keys = [word.key.replace("grey", "gray") for word in words]
    has_capital = words[0].text[0].isupper()
    lengths = list(filter(ends_at, range(wrapped, 0 if has_capital else 1, -1)))
    for length in lengths:
        for start in (0, 1) if keys[0] == "common" else (0,):
            if names := _species("".join(keys[start:length]), vocabulary):
                return Reading(length, names, is_known=length > 1)
    for length in (length for length in lengths if 1 < length <= in_line and has_capital):
        key = "".join(keys[:length])
        for spellings in (vocabulary.english, vocabulary.english_endings):
            near, _ = spellings.nearest(key, strictly=True)
            if 0 < len(near) <= MAX_READINGS:
                return Reading(length, shared(near), is_known=len(key) >= MIN_SURE_LETTERS)
    return None


def _species(key: str, vocabulary: Vocabulary) -> dict[str, float]:
    whole, longer = vocabulary.english[key], vocabulary.english_endings[key]
    if not 0 < len(longer) <= MAX_READINGS:
        return shared(whole)
    share = WHOLE_NAME_SHARE if whole else 0
    return shared(longer, 1 - share) | shared(whole, share)


def _length(words: list[Word], goes_on: Callable[[Word], bool]) -> int:
    stops = (n for n, word in enumerate(words) if n and not (word.key and goes_on(word)))
    return next(stops, len(words))
