"""Give every name one outcome: accepted, synonym, ambiguous, higher or unmatched."""

import re
from collections.abc import Iterable

import pandas as pd

from zice.ranks import LINEAGE
from zice.taxonomy.backbone import ACCEPTED, Backbone
from zice.taxonomy.names import WORD, Name, readings
from zice.taxonomy.near_misses import near_misses
from zice.taxonomy.spelling import spellings, without_accents
from zice.taxonomy.tails import AUTHOR, DOUBT, HYBRID, LETTERS, REMARK, SEVERAL, UNCERTAIN
from zice.taxonomy.usages import BELOW_SPECIES, Row, Usages, find_usages

MATCH_COLUMNS = ["name", "outcome", "species", *LINEAGE, "english", "notes"]
NAMES_A_SPECIES = ["accepted", "synonym"]
NOT_UNDERSTOOD = "not understood"
WORD_PAIR = re.compile(rf"\b({LETTERS}) (?=({WORD}))")


def match_names(names: Iterable[str], backbone: Backbone, suggest: bool = True) -> pd.DataFrame:
    """One row of `MATCH_COLUMNS` for each name, in order. Only exact spellings match."""
    names = list(names)
    parsed = {text: readings(text) for text in dict.fromkeys(names)}
    wanted = set(parsed)
    for name in (name for options in parsed.values() for name in options):
        wanted.update(name.spellings(), _other_names(name))
    usages = find_usages(wanted, backbone)
    matches = {text: _match(text, options, usages) for text, options in parsed.items()}
    if suggest:
        missed = {
            text: _misspelt(parsed[text]).canonical
            for text, match in matches.items()
            if match == {"outcome": "unmatched"}
        }
        suggestions = near_misses(set(missed.values()), backbone)
        for text, canonical in missed.items():
            if canonical in suggestions:
                matches[text]["notes"] = f"did you mean {suggestions[canonical]}?"
    rows = [matches[text] | {"name": text} for text in names]
    return pd.DataFrame(rows, columns=MATCH_COLUMNS, dtype="str")


def names_of(species: Iterable[str], backbone: Backbone) -> dict[str, list[str]]:
    """Each species' own name, then the synonyms that mean this species and no other."""
    names = {name: [name] for name in species}
    synonyms = backbone.with_any("accepted", backbone.with_any("name", names)["id"])["name"]
    matches = match_names(sorted(set(synonyms)), backbone, suggest=False)
    for name, accepted in zip(matches["name"], matches["species"], strict=True):
        if accepted in names and name != accepted:
            names[accepted].append(name)
    return names


def _match(text: str, options: list[Name], usages: Usages) -> Row:
    """The first reading that the backbone knows, judged with what follows it."""
    # However odd it looks, an accepted name means itself.
    if accepted := [row for row in usages.get(text, []) if row["status"] == "accepted"]:
        return _judge(accepted, accepted[0]["rank"] in {"species", *BELOW_SPECIES})
    for name in options:
        for spelling in name.spellings():
            if rows := [row for row in usages.get(spelling, []) if _fits(row, name)]:
                match = _judge(_likeliest(rows, name.tail.text), len(name.words) > 1)
                return _qualify(match, name, rows, usages)
    if not text.isascii() and (mended := _mended(text)) != text:
        return {"outcome": "unmatched", "notes": f"garbled accents: did you mean {mended}?"}
    for name in options:
        if name.likely and name.tail.mark in {HYBRID, SEVERAL}:
            return _qualify({}, name, [], usages)
    is_read = any(name.likely for name in options)
    return {"outcome": "unmatched"} if is_read else _not_understood(text)


def _mended(text: str) -> str:
    import ftfy  # slow to import, and seldom needed

    return ftfy.fix_encoding(text)


def _misspelt(options: list[Name]) -> Name:
    return next((name for name in options if name.likely and len(name.words) > 1), options[0])


def _fits(row: Row, name: Name) -> bool:
    """`Larus Linnaeus` is a genus with its author, and `Larus Fuscos` is a misspelt species."""
    if name.rank not in {"", row["rank"]}:
        return False
    if len(name.words) > 1 or name.tail.mark in {HYBRID, SEVERAL} or not _cites_author(name):
        return True
    if row["author"] and re.match(r"\W*\w{3}", name.tail.text):
        return _by(row, name.tail.text)
    return name.likely


def _cites_author(name: Name) -> bool:
    start = name.tail.text.lstrip(",.:; ")
    return bool(re.match(AUTHOR, start)) and not (REMARK.match(start) or DOUBT.match(start))


def _other_names(name: Name) -> list[str]:
    """The binomials that the tail might hold, in full or as an epithet of the same genus."""
    if not name.tail.text:
        return []
    pairs = [pair for pair in WORD_PAIR.findall(name.tail.text) if not REMARK.fullmatch(pair[1])]
    pairs += [(name.words[0], word) for word in name.tail.unread]
    return [form for a, b in pairs for form in spellings((a.capitalize(), b.lower()))]


def _qualify(match: Row, name: Name, rows: list[Row], usages: Usages) -> Row:
    """What is left of a match once the rest of the text is taken into account."""
    tail = name.tail
    if not (tail.text or name.subspecies):
        return match
    if tail.mark == HYBRID:
        return {"outcome": "unmatched", "notes": HYBRID}
    others = {
        row["taxon"]["name"]
        for other in _other_names(name)
        for row in usages.get(other, [])
        if row["taxon"]
    }
    if tail.mark == SEVERAL or others - {match.get("species")}:
        return {"outcome": "ambiguous", "notes": SEVERAL}
    if match["outcome"] in {"unmatched", "ambiguous"}:
        return match
    if tail.mark == UNCERTAIN:
        return match | {"outcome": "higher", "species": None, "notes": UNCERTAIN}

    notes = [match["notes"]]
    if tail.unread and not set(tail.unread) <= _own_words(rows, match["english"]):
        # `Silvery gull` may be another name for a gull, but `Seems odd` is none.
        if not _own_words([], match["english"]) & set(tail.common_name.lower().split()[-1:]):
            return _not_understood(" ".join(tail.unread))
        notes.append(f"`{tail.common_name}` is taken for a common name")
    if name.subspecies:
        notes.append(f"`{name.subspecies}` is taken for a subspecies")
    if len(name.words) == 1 and _cites_author(name) and not any(_by(r, tail.text) for r in rows):
        notes.append(f"`{tail.text.lstrip(',.:; ')}` is taken for the author")
    return match | {"notes": "; ".join(filter(None, notes)) or None}


def _own_words(rows: list[Row], english: str | None) -> set[str]:
    """The words of a taxon's authorship and English name, as the backbone has them."""
    text = " ".join(filter(None, [english, *(row["author"] for row in rows)]))
    return set(re.findall(rf"{LETTERS}|\S", without_accents(text).lower()))


def _not_understood(text: str) -> Row:
    return {"outcome": "unmatched", "notes": f"{NOT_UNDERSTOOD}: `{text}`" if text else "no name"}


def _by(row: Row, author: str) -> bool:
    """Whether the row's author is the one cited, perhaps in short."""
    cited = re.findall(r"[^\W\d]{3,}", author.lower())
    surnames = re.findall(r"[^\W\d]+", (row["author"] or "").lower())
    return bool(cited) and any(surname.startswith(cited[0]) for surname in surnames)


def _likeliest(rows: list[Row], author: str) -> list[Row]:
    """Among homonyms: the cited author's, then an accepted name, a synonym, a doubtful name."""
    if author and all(row["author"] for row in rows):
        rows = [row for row in rows if _by(row, author)] or rows
    accepted = [row for row in rows if row["status"] == "accepted"]
    return accepted or [row for row in rows if row["status"] != "doubtful"] or rows


def _judge(rows: list[Row], is_species: bool) -> Row:
    taxa = {
        tuple(taxon[column] or "" for column in ("name", *LINEAGE)): taxon
        for row in sorted(rows, key=lambda row: row["id"])
        if (taxon := row["taxon"]) and (taxon["rank"] == "species") == is_species
    }
    if not taxa:
        return {"outcome": "unmatched", "notes": "a synonym that leads to no accepted taxon"}
    if len(taxa) > 1:
        options = (
            f"{key[0]} ({key[-2]})" if is_species else f"{taxa[key]['rank']} {key[0]} ({key[2]})"
            for key in sorted(taxa)
        )
        return {"outcome": "ambiguous", "notes": " or ".join(options)}
    (taxon,) = taxa.values()
    match = {column: taxon[column] for column in (*LINEAGE, "english")}
    doubt = "doubtful in the backbone" if taxon["status"] == "doubtful" else None
    if not is_species:
        return match | {"outcome": "higher", "notes": doubt}
    outcome = "accepted" if rows[0]["status"] in ACCEPTED else "synonym"
    return match | {"outcome": outcome, "species": taxon["name"], "notes": doubt}
