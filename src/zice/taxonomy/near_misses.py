"""Suggestions for names that match nothing. They are shown to the user and never applied."""

from collections import defaultdict
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from zice.parallel import thread_map
from zice.taxonomy.backbone import Backbone, is_among

MAX_EDITS = 2
EDGE = 6


def near_misses(names: set[str], backbone: Backbone) -> dict[str, str]:
    """The closest name in the backbone, for those that have one within `MAX_EDITS`."""
    if not names:
        return {}
    asked, table = pa.array(names, pa.string()), backbone.read(["name", "genus"])
    # `Buteo vulgaris` is an old name of a buzzard, and no misprint of `Bufo vulgaris`.
    is_asked = is_among(table["genus"], (name.split()[0] for name in names))
    genera = set(table["genus"].filter(is_asked).unique().to_pylist())
    # A misprint rarely hits both ends of a name, so only names that share an end are compared.
    pools = list(thread_map(lambda key: _pools(asked, table["name"], key), (_start, _ending)))
    found = {}
    for name, *own_pools in zip(asked.to_pylist(), *pools, strict=True):
        genus, space, _ = name.partition(" ")
        start = genus + space if space and genus in genera else ""
        near = [
            (edits, number, known)
            for number, pool in enumerate(own_pools)
            for known, edits, _ in process.extract(
                name, pool, scorer=OSA.distance, score_cutoff=MAX_EDITS, limit=None
            )
            if edits and known.startswith(start)
        ]
        if near:
            found[name] = min(near)[-1]
    return found


def _pools(
    asked: pa.Array, known: pa.ChunkedArray, key: Callable[[pa.Array], pa.Array]
) -> list[list[str]]:
    """For each of `asked`, the known names that have the same key."""
    keys = key(asked)
    table = pa.table({"key": key(known), "name": known})
    table = table.filter(pc.is_in(table["key"], keys, skip_nulls=True))
    pools = defaultdict(list)
    for shared, name in zip(*table.to_pydict().values(), strict=True):
        pools[shared].append(name)
    return [pools[own] for own in keys.to_pylist()]


def _start(names: pa.Array) -> pa.Array:
    """A name of one word is compared with all such names that have its initial."""
    initial, start = (pc.utf8_slice_codeunits(names, 0, letters) for letters in (1, EDGE))
    return pc.if_else(pc.match_substring(names, " "), start, initial)


def _ending(names: pa.Array) -> pa.Array:
    parts = pc.utf8_slice_codeunits(names, 0, 1), pc.utf8_slice_codeunits(names, -EDGE)
    return pc.if_else(pc.match_substring(names, " "), pc.binary_join_element_wise(*parts, ""), None)
