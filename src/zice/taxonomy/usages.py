"""Look spellings up in the backbone, and follow each to its accepted taxon."""

from collections import defaultdict
from typing import Any

import pyarrow as pa

from zice.taxonomy.backbone import ACCEPTED, Backbone

BELOW_SPECIES = {"subspecies", "variety", "form", "infraspecific name"}

Row = dict[str, Any]
Usages = dict[str, list[Row]]


def find_usages(spellings: set[str], backbone: Backbone) -> Usages:
    """The backbone's rows for each spelling, each with the accepted `taxon` it leads to."""
    found = pa.table(backbone.with_any("name", spellings)).to_pylist()
    rows = [row for row in found if row["status"] not in {None, "", "misapplied"}]
    known = {row["id"]: row for row in rows}
    steps = rows
    # A synonym may lead to a subspecies, and that to its species.
    while missing := {key for row in steps if (key := _next_step(row)) and key not in known}:
        steps = pa.table(backbone.with_any("id", missing)).to_pylist()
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


def _next_step(row: Row) -> str | None:
    if row["status"] not in ACCEPTED:
        return row["accepted"]
    return row["parent"] if row["rank"] in BELOW_SPECIES else None
