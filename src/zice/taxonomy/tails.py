"""Read what follows a name: its author, harmless remarks, and marks that change its meaning."""

import re
from dataclasses import dataclass
from functools import lru_cache

from zice.taxonomy.spelling import without_accents

UNCERTAIN = "the species is marked as uncertain"
HYBRID = "a hybrid"
SEVERAL = "names more than one species"

LETTERS = r"[^\W\d_]+"
OPEN = r"sp|spp|spec|species|indet|gen"
RANK_MARKS = r"var|subsp|ssp|subspec|f|forma|form|ab|morph|race"
# As `Near` and `Poss` are also surnames, the capitalised forms of these need a full stop.
SHORT_DOUBTS = "near|prob|poss|conf|dub|inc|gr"
DOUBTS = (
    rf"(?-i:{SHORT_DOUBTS}|{SHORT_DOUBTS.upper()})|(?:{SHORT_DOUBTS})(?=\.)|cfr?|c\.f|aff|nr|prope"
    r"|probabl[ye]|possibl[ye]|perhaps|maybe|presum(?:ed|ably)|(?:un)?likely|doubt(?:ful)?"
    r"|un(?:certain|sure|confirmed|verified)|dubi(?:ous|um)|incert(?:a|ae|us)|questionable"
    r"|tentative(?:ly)?|mis(?:identified|labell?ed)|not|non|nec|auct(?:t|orum)?|agg|complex|group"
    r"|s\. ?l(?:at)?|sensu lato|wrong(?:ly)?|unknown|unidentified"
)
# A word in these lists can still be an epithet, where the backbone has it as one.
REMARKS = (
    rf"{OPEN}|{RANK_MARKS}|n\. ?sp|nov[ao]?|mihi|nobis|emend|sensu|stricto|str|sec|partim"
    r"|(?:fe)?males?|mas|fem(?:ina)?|ad|(?:sub)?adults?|juv(?:eniles?|enis)?|imm(?:ature)?|young"
    r"|pull(?:us)?|larvae?|pupae?|imago|eggs?|nest|albino|summer|winter|plumage|skull|skeleton"
    r"|head|dorsal|ventral|lateral|view|figs?|figure|pl|plate|tab|no|pp|page|vol|recto|verso"
    r"|scan|copy|crop(?:ped)?|detail|and|with"
)
PARTICLE = (
    r"(?:v[ao]n|ver|de[lmnrs]?|dell[ae]|d[aiou]|dos|l[ae]|l[ao]s|[ae]l|te[nr]?|zur?|ex|in|e[nt]|y) "
    r"|(?:in)?'t |[dl]'|d[eu]"
)
AUTHOR = rf"(?:{PARTICLE})*[A-ZØŁĐ][^\s,.;:()\[\]&/+|=]*|(?:et al|bis|ter)\b"
YEAR = r"(?:1[789]|20)\d\d"
LATIN_ENDING = re.compile(r"([aeio]|[aeiouy][rsx]|um|on|[pn]s)$")

# In `198?` it is the year that is in doubt.
DOUBT = re.compile(rf"(?<!\b1[789]\d)[?¿]|\b(?:{DOUBTS})\b", re.IGNORECASE)
CROSS = re.compile(r"(?:\N{MULTIPLICATION SIGN}|(?<!\S)x(?!\S))(?! ?\d)|\bhybr|\bbastaa?rd\b", re.I)
NEW_SPECIES = re.compile(r"\b(?:n|nov[ao]?)\b", re.IGNORECASE)
UNNAMED = re.compile(rf"\b(?:{OPEN})\b", re.IGNORECASE)
REMARK = re.compile(rf"\b(?:{REMARKS})\b", re.IGNORECASE)
UNDERSTOOD = re.compile(
    rf"(?<!\w)(?:{AUTHOR}|(?:var|subsp|ssp)\. [a-z]+|(?i:{REMARKS})\b|\d+[a-z?]?(?!\w)|[a-z]\b)"
    r"|[,.;:()\[\]&#♂♀'-]"
)
JOINED = re.compile(r"[,.;(\[ ]*(?:[&+/|=]|(?:or|and|et|en|of|ou|oder|und|vel|aut|vs)\b)", re.I)
# After a comma it may be an English name instead, so there the first word must look Latin.
SECOND_NAME = re.compile(
    r"(?:(?:[&+;/]| and| en| et| or) +[A-Z](?:[a-z]+|\.)"
    r"|[,.\d] +[A-Z](?:[a-z]+(?:[aox]|[uiepy]s|um)|\.))"
    r" ([a-z]{4,})\b"
)
COMMON_NAME = re.compile(rf"[,.] ([A-Z]{LETTERS}(?:[ '-]{LETTERS})+)\.?$")


@dataclass(frozen=True)
class Tail:
    text: str = ""
    mark: str = ""  # UNCERTAIN, HYBRID or SEVERAL
    unread: tuple[str, ...] = ()  # words that are neither an author nor a known remark
    common_name: str = ""  # a closing phrase that holds all of `unread`


@lru_cache(maxsize=1 << 14)
def read_tail(text: str, after_epithet: bool = True) -> Tail:
    if not text:
        return Tail()
    plain = without_accents(text)
    unread = _unread(plain)
    if CROSS.search(plain):
        return Tail(text, HYBRID)
    joined = JOINED.match(plain)
    if (joined and re.search(r"[^\W\d]{2}", REMARK.sub("", plain[joined.end() :]))) or any(
        word in unread and LATIN_ENDING.search(word) for word in SECOND_NAME.findall(plain)
    ):
        return Tail(text, SEVERAL)
    is_open = after_epithet and UNNAMED.search(plain) and not NEW_SPECIES.search(plain)
    if is_open or DOUBT.search(plain):
        return Tail(text, UNCERTAIN)
    common = COMMON_NAME.search(plain) if unread else None
    is_rest_read = common and not _unread(plain[: common.start()])
    return Tail(text, unread=unread, common_name=common[1] if common and is_rest_read else "")


def _unread(text: str) -> tuple[str, ...]:
    return tuple(UNDERSTOOD.sub(" ", text).split())
