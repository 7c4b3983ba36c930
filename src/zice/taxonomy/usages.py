"""Look spellings up in the backbone, and follow each to its accepted taxon."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from zice.arrays import Bools, Ints
from zice.taxonomy.backbone import ACCEPTED, Backbone, is_among

BELOW_SPECIES = {"subspecies", "variety", "form", "infraspecific name"}
NO_TAXON = -1

Row = dict[str, Any]
Usages = dict[str, list[Row]]


def find_usages(spellings: set[str], backbone: Backbone) -> Usages:
    """The backbone's rows for each spelling, each with the accepted `taxon` it leads to."""
    found = is_among(backbone.read(["name"])["name"], spellings)
    table = backbone.rows(with_relatives(found, backbone))
    rows, usages = table.to_pylist(), defaultdict(list)
    for row, taxon in zip(rows, accepted_rows(table).tolist(), strict=True):
        if row["name"] in spellings and row["status"] not in {None, "", "misapplied"}:
            usages[row["name"]].append(row | {"taxon": None if taxon == NO_TAXON else rows[taxon]})
    return usages


def accepted_rows(table: pa.Table) -> Ints:
    """For each row, the row of the accepted taxon that it leads to, or `NO_TAXON`.

    A synonym may lead to a subspecies, and that to its species.
    """
    is_end = is_among(table["status"], ACCEPTED) & ~is_among(table["rank"], BELOW_SPECIES)
    step = pc.index_in(_onward(table), table["id"], skip_nulls=True).fill_null(-1).to_numpy()
    taxon = np.where(step < 0, np.arange(len(table)), step)
    # Each round doubles the steps taken, so these reach the end of any chain that is no circle.
    for _ in range(len(table).bit_length()):
        if np.array_equal(taxon, taxon := taxon[taxon]):
            break
    return np.where(is_end[taxon], taxon, NO_TAXON)


def with_relatives(chosen: Bools, backbone: Backbone, synonyms: bool = False) -> Bools:
    """The `chosen` rows and all that they lead to; with `synonyms`, also all that lead to those."""
    links = backbone.read(["id", "parent", "accepted", "rank", "status"])
    chosen = _reached(chosen, lambda rows: _onward(links.filter(rows)), links["id"])
    return _reached(chosen, links["id"].filter, _onward(links)) if synonyms else chosen


def _reached(
    chosen: Bools, keys_of: Callable[[Bools], pa.ChunkedArray], targets: pa.ChunkedArray
) -> Bools:
    """Add the rows whose target is among the chosen rows' keys, until there are no more."""
    added = chosen
    while len(keys := keys_of(added).drop_null()):
        added = is_among(targets, keys) & ~chosen
        chosen = chosen | added
    return chosen


def _onward(table: pa.Table) -> pa.ChunkedArray:
    """The `id` that each row leads to: a synonym's accepted name, or a subspecies' species."""
    parents = pc.if_else(is_among(table["rank"], BELOW_SPECIES), table["parent"], None)
    return pc.if_else(is_among(table["status"], ACCEPTED), parents, table["accepted"])
