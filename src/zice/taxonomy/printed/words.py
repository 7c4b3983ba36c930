"""Cut printed text into words, and tell a caption's words from those of prose and imprints."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, starmap
from pathlib import Path

from zice.taxonomy.old_names.stems import with_letters
from zice.taxonomy.spelling import tidy, without_accents


def _words(text: str) -> frozenset[str]:
    return frozenset(text.lower().split())


# A backbone of animals cannot tell a plant from an animal's forgotten genus.
PLANTS = _words((Path(__file__).parent / "assets/words/plants.txt").read_text(encoding="utf-8"))
PROSE = _words(
    "is are was were be been has have had does do can may will would should it its we they their "
    "this that these those which who but not when est sont qui que ist sind wird nicht zijn niet"
)
IMPRINT = _words(
    "del delt delin delint lith litho lithog imp impt sc sculp sculpt sculps pinx pinxt fec fecit "
    "excud drawn engraved printed published coloured colored press museum bulletin library"
)
COUNTED = _words("plate pl tab tafel taf planche plaat no n page p pp vol part")
ARTICLES = _words("the a an")
# These begin no name, and are no epithet unless the backbone has the whole name.
PLAIN = (PROSE | IMPRINT | COUNTED | ARTICLES) | _words(
    "and or of on in to by at as from with for after about above below under upper lower near into "
    "one two three four five six same also other some see et de du des la le les der die das und "
    "von van ad ex fig figs figure figures figura tabula male males female females mas femina "
    "foemina adult young immature juv larva larvae pupa pupae imago chrysalis caterpillar egg eggs "
    "nest var variety natural nat size life half enlarged magnified reduced side view underside "
    "summer winter spring autumn plumage species genus order class native north south east west "
    "nova costa santa sierra terra america africa asia india australia europe china"
)
MAX_CAPTION_WORDS = 12  # in lower case, in one sentence
MAX_ENTRY_WORDS = 20  # and in all the sentences since the last figure number
MAX_FIGURE_NUMBER = 200

LETTER = r"[^\W\d_]"
TOKEN = re.compile(rf"(?:\d+-(?=[a-z]{{4}}))?{LETTER}+(?:(?:-\n|['-]){LETTER}+)*|\d+[a-z]?\b|\d+")
SUBGENUS = re.compile(r"(?<=[A-Za-z]{2}) ?\([A-Z][A-Za-z]+\.?\)(?= [a-z]{3}| [A-Z]{3})")
LOST_SPACE = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})")
RANGE = re.compile(r"(\d+)(?: ?- ?(\d+))?")


@dataclass(frozen=True)
class Word:
    text: str
    key: str  # its letters, in lower case; empty for a number
    before: str  # the spaces and marks since the last word
    in_prose: bool
    in_imprint: bool

    @property
    def follows_on(self) -> bool:
        """Whether only a space parts it from the last word."""
        return self.before in {" ", ""}


def key_of(text: str) -> str:
    """What stays of a name whose case, spaces and hyphens are in doubt."""
    return re.sub(r"[^a-z]", "", without_accents(text).lower())


def words_of(lines: list[str]) -> list[Word]:
    """The words of lines that follow each other. A word that is wrapped is one."""
    text = with_letters("\n".join(map(tidy, lines)))
    text = LOST_SPACE.sub(" ", SUBGENUS.sub("", text))
    tokens = list(TOKEN.finditer(text))
    gaps = [text[a.end() : b.start()] for a, b in pairwise(tokens)]
    gaps, texts = ["\n", *gaps][: len(tokens)], [token[0].replace("\n", "") for token in tokens]
    keys = ["" if re.fullmatch(r"\d+[a-z]?", word) else key_of(word) for word in texts]

    prose, imprint = set[int](), set[int]()
    for line in _runs(["\n" in gap for gap in gaps]):
        prose.update(line if any(keys[n] in PROSE for n in line) else ())
        imprint.update(line if any(keys[n] in IMPRINT for n in line) else ())
    # The full stop of an abbreviation ends no sentence.
    ends = [
        bool(re.search("[;:!?]", gap)) or ("." in gap and not 0 < len(keys[n - 1]) < 3)
        for n, gap in enumerate(gaps)
    ]
    for sentence in _runs([end or not key for end, key in zip(ends, keys, strict=True)]):
        is_long = sum(texts[n].islower() for n in sentence) > MAX_CAPTION_WORDS
        prose.update(sentence if is_long or any(keys[n] in PROSE for n in sentence) else ())
    for entry in _runs([not key and gap != " " for key, gap in zip(keys, gaps, strict=True)]):
        lower = [n for n in entry if texts[n].islower()]
        prose.update(range(lower[MAX_ENTRY_WORDS], entry.stop) if lower[MAX_ENTRY_WORDS:] else ())
    return [Word(texts[n], keys[n], gaps[n], n in prose, n in imprint) for n in range(len(tokens))]


def figure_numbers(text: str) -> frozenset[int]:
    """Those of `3`, `1, 2a` or `4-6`."""
    ranges = [(int(a), int(b or a)) for a, b in RANGE.findall(text) if len(a) < 4 and len(b) < 4]
    return frozenset(n for a, b in ranges if b <= MAX_FIGURE_NUMBER for n in range(a, b + 1))


def _runs(starts: list[bool]) -> Iterator[range]:
    edges = [n for n, start in enumerate(starts) if start or n == 0]
    return starmap(range, pairwise([*edges, len(starts)]))
