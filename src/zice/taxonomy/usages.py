"""Look spellings up in the backbone, and follow each to its accepted taxon."""

from collections import defaultdict
from typing import Any

import pandas as pd
import pyarrow as pa

from zice.taxonomy.backbone import ACCEPTED, Backbone

BELOW_SPECIES = {"subspecies", "variety", "form", "infraspecific name"}

Row = dict[str, Any]
Usages = dict[str, list[Row]]


def find_usages(spellings: set[str], backbone: Backbone) -> Usages:
    """The backbone's rows for each spelling, each with the accepted `taxon` it leads to."""
    found = _rows(backbone.with_any("name", spellings))
    rows = [row for row in found if row["status"] not in {None, "", "misapplied"}]
    known = {row["id"]: row for row in rows}
    steps = rows
    # A synonym may lead to a subspecies, and that to its species.
    while missing := {key for row in steps if (key := row["onward"]) and key not in known}:
        steps = _rows(backbone.with_any("id", missing))
        known |= {key: {} for key in missing} | {row["id"]: row for row in steps}
    usages = defaultdict(list)
    for row in rows:
        taxon, visited = row, set()
        while taxon and (key := taxon["onward"]):
            taxon = {} if key in visited else known[key]
            visited.add(key)
        usable = taxon and taxon["status"] in ACCEPTED and taxon["rank"] not in BELOW_SPECIES
        usages[row["name"]].append(row | {"taxon": taxon if usable else None})
    return usages


def onward(rows: pd.DataFrame) -> pd.Series:
    """The `id` that each row leads to: a synonym's accepted name, or a subspecies' species."""
    parents = rows["parent"].where(rows["rank"].isin(BELOW_SPECIES))
    return parents.where(rows["status"].isin(ACCEPTED), rows["accepted"])


def _rows(table: pd.DataFrame) -> list[Row]:
    return pa.table(table.assign(onward=onward(table))).to_pylist()
