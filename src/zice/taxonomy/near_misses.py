"""Suggestions for names that match nothing. They are shown to the user and never applied."""

from collections import defaultdict

import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from zice.taxonomy.backbone import Backbone

MAX_EDITS = 2
EDGE = 6


def near_misses(names: set[str], backbone: Backbone) -> dict[str, str]:
    """The closest name in the backbone, for those that have one within `MAX_EDITS`."""
    if not names:
        return {}
    # A misprint rarely hits both ends of a name, so only names that share an end are compared.
    field = pc.field("name")
    starts = pc.utf8_slice_codeunits(field, 0, EDGE).isin(pa.array({n[:EDGE] for n in names}))
    ending = pc.utf8_slice_codeunits(field, 0, 1), pc.utf8_slice_codeunits(field, -EDGE)
    ends = pc.binary_join_element_wise(*ending, "-").isin(
        pa.array({_pool_keys(n)[-1] for n in names})
    )
    near = starts | ends
    if any(" " not in name for name in names):
        near |= ~pc.match_substring(field, " ")
    pools = defaultdict(list)
    for known in sorted(backbone.where(near, ["name"])["name"].tolist()):
        for key in _pool_keys(known):
            pools[key].append(known)
    found = {}
    # `Buteo vulgaris` is an old name of a buzzard, and no misprint of `Bufo vulgaris`.
    genera = set(backbone.with_any("genus", (name.split()[0] for name in names if name))["genus"])
    for name in names:
        pool = [known for key in _pool_keys(name) for known in pools.get(key, []) if known != name]
        if " " in name and (genus := name.split()[0]) in genera:
            pool = [known for known in pool if known.startswith(f"{genus} ")]
        if best := process.extractOne(name, pool, scorer=OSA.distance, score_cutoff=MAX_EDITS):
            found[name] = best[0]
    return found


def _pool_keys(name: str) -> tuple[str, ...]:
    return (name[:EDGE], f"{name[0]}-{name[-EDGE:]}") if " " in name else (name[0],)
