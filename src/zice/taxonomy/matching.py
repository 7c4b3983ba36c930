"""Give every name one outcome: accepted, synonym, ambiguous, higher or unmatched."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pandas as pd
import pyarrow as pa

from zice.taxonomy.backbone import ACCEPTED, Backbone
from zice.taxonomy.names import Name, parse_name
from zice.taxonomy.near_misses import near_misses
from zice.taxonomy.ranks import LINEAGE

MATCH_COLUMNS = ["name", "outcome", "species", *LINEAGE, "english", "notes"]
NAMES_A_SPECIES = ["accepted", "synonym"]
BELOW_SPECIES = {"subspecies", "variety", "form", "infraspecific name"}

Row = dict[str, Any]


def match_names(names: Iterable[str], backbone: Backbone, suggest: bool = True) -> pd.DataFrame:
    """One row of `MATCH_COLUMNS` for each name, in order. Only exact spellings match."""
    names = list(names)
    parsed = {text: parse_name(text) for text in dict.fromkeys(names)}
    wanted = {form for name in parsed.values() for form in (*name.spellings(), *name.words[:1])}
    usages = _usages(wanted, backbone)
    matches = {text: _match(name, usages) for text, name in parsed.items()}
    if suggest:
        missed = [text for text, match in matches.items() if match == {"outcome": "unmatched"}]
        suggestions = near_misses({parsed[text].canonical for text in missed}, backbone)
        for text in missed:
            if suggestion := suggestions.get(parsed[text].canonical):
                matches[text]["notes"] = f"did you mean {suggestion}?"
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


def _records(table: pd.DataFrame) -> list[Row]:
    columns = [pa.array(table[name]).to_pylist() for name in table]
    return [dict(zip(table.columns, row, strict=True)) for row in zip(*columns, strict=True)]


def _usages(spellings: set[str], backbone: Backbone) -> dict[str, list[Row]]:
    """The backbone's rows for each spelling, each with the accepted `taxon` it leads to."""
    rows = [row for row in _records(backbone.with_any("name", spellings)) if _is_usable(row)]
    known = {row["id"]: row for row in rows}
    steps = rows
    # A synonym may lead to a subspecies, and that to its species.
    while missing := {key for row in steps if (key := _next_step(row)) and key not in known}:
        steps = _records(backbone.with_any("id", missing))
        known |= {key: {} for key in missing} | {row["id"]: row for row in steps}
    usages = defaultdict(list)
    for row in rows:
        taxon, visited = row, set()
        while taxon and (key := _next_step(taxon)):
            taxon = {} if key in visited else known[key]
            visited.add(key)
        usable = taxon and taxon["status"] in ACCEPTED and taxon["rank"] not in BELOW_SPECIES
        usages[row["name"]].append(row | {"taxon": taxon if usable else None})
    return usages


def _is_usable(row: Row) -> bool:
    return bool(row["status"]) and row["status"] != "misapplied"


def _next_step(row: Row) -> str | None:
    if row["status"] not in ACCEPTED:
        return row["accepted"]
    return row["parent"] if row["rank"] in BELOW_SPECIES else None


def _match(name: Name, usages: dict[str, list[Row]]) -> Row:
    if not name.words:
        return {"outcome": "ambiguous" if name.several else "unmatched", "notes": name.note}
    for spelling in name.spellings():
        if rows := [row for row in usages.get(spelling, []) if name.rank in {"", row["rank"]}]:
            return _judge(name, _likeliest(rows, name.author))
    # `Larus Linnaeus` reads like a binomial until the genus turns out to have that author.
    if len(name.words) == 2 and not name.author:
        genera = [row for row in usages.get(name.words[0], []) if _by(row, name.words[1])]
        if genera:
            return _judge(Name(name.words[:1]), genera)
    return {"outcome": "unmatched"}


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


def _judge(name: Name, rows: list[Row]) -> Row:
    is_species = len(name.words) > 1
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
        return match | {"outcome": "higher", "notes": name.note or doubt}
    outcome = "accepted" if rows[0]["status"] in ACCEPTED else "synonym"
    return match | {"outcome": outcome, "species": taxon["name"], "notes": doubt}
