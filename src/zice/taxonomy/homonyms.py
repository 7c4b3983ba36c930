"""Match names that come with the taxa above them, which tell homonyms apart."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import pandas as pd
import pyarrow as pa

from zice.ranks import LEVELS, LINEAGE
from zice.taxonomy.backbone import ACCEPTED, Backbone
from zice.taxonomy.matching import match_names

SEPARATOR = " > "  # between the taxa of a lineage in one cell


def with_rank(name: str, rank: str) -> str:
    """`order Plecoptera`, as names are matched. A species needs no rank."""
    return f"{rank} {name}" if rank in LINEAGE and " " not in name else name


def match_under(
    names: Sequence[str], above: Sequence[Collection[str]], backbone: Backbone, suggest: bool = True
) -> pd.DataFrame:
    """As `match_names`. Of homonyms, a name means the one that has most of the taxa `above` it."""
    matches = match_names(names, backbone, suggest)
    placed = {number: (names[number], taxa) for number, taxa in enumerate(above) if taxa}
    spellings = {form for name, _ in placed.values() for form in (name, name.partition(" ")[2])}
    homonyms = defaultdict(list)
    for row in pa.table(backbone.with_any("name", spellings)).to_pylist():
        if row["status"] in ACCEPTED and row["rank"] in LEVELS:
            for spelling in {row["name"], with_rank(row["name"], row["rank"])}:
                homonyms[spelling].append(row)
    for number, (name, taxa) in placed.items():
        rows = {tuple(row[rank] for rank in LINEAGE): row for row in homonyms[name]}
        shared = {lineage: len(set(taxa).intersection(lineage)) for lineage in rows}
        best = [rows[lineage] for lineage in rows if shared[lineage] == max(shared.values())]
        if len(rows) > 1 and len(best) == 1:
            row = best[0] | {"name": name, "outcome": "higher"}
            if row["rank"] == "species":
                row |= {"outcome": "accepted", "species": name}
            matches.loc[number] = [row.get(column) for column in matches]
    return matches
