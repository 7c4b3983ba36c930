"""The terms that rest on names, as an image-text model encodes them."""

import numpy as np

from zice.arrays import Floats, unit_rows
from zice.models.base import NAME_SCALE, Names, score_blocks
from zice.models.tree.terms import Comparison, Terms

NEAREST_PLATES = 5
MAX_REFERENCE_PLATES = 1500
START_WEIGHTS = {"names.species": 0.8, "names.hubness": -0.3}  # where few plates say otherwise


def name_terms(names: Names, hubness: Floats) -> Terms:
    """The terms of unit-length images. `hubness` has a value for each of the names' vectors."""
    own = names.rows["species"]
    scale = np.full(len(own), NAME_SCALE, np.float32)
    factors = {kind: {f"names.{kind}": scale} for kind in names.rows}
    factors["species"]["names.species * has_english"] = scale * names.has_english
    comparisons = [Comparison(names.vectors, names.rows[kind], factors[kind]) for kind in factors]
    offsets = {"names.hubness": NAME_SCALE * hubness[own], "has_english": names.has_english}
    return Terms(comparisons, offsets)


def name_hubness(vectors: Floats, plates: Floats) -> Floats:
    """Each name's mean cosine to its nearest plates. A name that suits many plates tells little."""
    stride = -(-len(plates) // MAX_REFERENCE_PLATES)
    reference = unit_rows(plates[::stride].astype(np.float32))
    count = min(NEAREST_PLATES, len(reference))
    blocks = score_blocks(vectors, reference)
    return np.concatenate([np.partition(s, -count)[:, -count:].mean(axis=1) for _, s in blocks])
