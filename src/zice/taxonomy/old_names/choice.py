"""Weigh the options of each name into probabilities (a conditional logit), and fit the weights."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import scipy

from zice.arrays import Floats, Ints
from zice.ranks import FAMILY, LEVELS
from zice.taxonomy.old_names.options import NONE, Options
from zice.taxonomy.tree import GAP, lineage_codes

Weights = Mapping[str, float]
WEIGHTS = Path(__file__).parent / "assets/choice/weights.json"
# Hidden synonyms can teach none of these, since few cite an author and none is in the backbone.
SET_BY_HAND = {"same_name": 4.0, "same_author": 3.0, "other_author": -2.0}
# Names that match nothing lack their species among the options more often than synonyms do. So
# each case counts again, by this much, without its species.
ABSENT_WEIGHT = 0.35
PENALTY = 0.5


def packaged_weights(kind: str) -> Weights:
    """`text` or `pictures`, as `make plates` fits them."""
    return json.loads(WEIGHTS.read_bytes())[kind]


def probabilities(options: Options, weights: Weights) -> Floats:
    vector = np.array([weights.get(term, 0) for term in options.terms], np.float32)
    return _softmax(options.terms.to_numpy() @ vector, options.pairs["query"].to_numpy())


def fit_weights(options: Options, truths: pd.DataFrame, start: Weights) -> dict[str, float]:
    """`truths` has the true lineage of each query. Few cases keep the weights near `start`."""
    codes = lineage_codes(pd.concat([t[list(LEVELS)] for t in (options.taxa, truths)]))
    query, taxon = options.pairs["query"].to_numpy(), options.pairs["taxon"].to_numpy()
    own, true = codes[taxon], codes[len(options.taxa) + query]
    depth = ((own != GAP) * np.arange(len(LEVELS))).max(axis=1)
    is_right = (own == true)[np.arange(len(own)), depth] & (depth >= FAMILY) | (taxon == NONE)
    merit = np.where(is_right, depth, -1)

    absent = np.flatnonzero(merit < len(LEVELS) - 1)
    rows = np.concatenate([np.arange(len(query)), absent])
    cases = np.concatenate([query, query[absent] + len(truths)])
    counts = np.where(cases < len(truths), 1, ABSENT_WEIGHT)
    chosen = np.asarray(pd.Series(merit[rows]).groupby(cases).idxmax(), int)
    values = options.terms.to_numpy(np.float64)[rows]
    first = np.array([start.get(term, 0.0) for term in options.terms])

    def loss(weights: Floats) -> tuple[float, Floats]:
        shares, moved = _softmax(values @ weights, cases), weights - first
        gradient = (counts * shares) @ values - counts[chosen] @ values[chosen] + PENALTY * moved
        surprise = -counts[chosen] @ np.log(shares[chosen].clip(1e-300))
        return surprise + PENALTY / 2 * moved @ moved, gradient

    def curvature(weights: Floats) -> Floats:
        weighted = values * (_softmax(values @ weights, cases) * np.sqrt(counts))[:, None]
        means = np.add.reduceat(weighted, _starts(cases))
        spread = (weighted * np.sqrt(counts)[:, None]).T @ values - means.T @ means
        return spread + PENALTY * np.eye(len(first))

    fitted = scipy.optimize.minimize(
        loss, first, jac=True, hess=curvature, method="trust-exact", tol=1e-3
    ).x
    return dict(zip(options.terms, fitted.round(3).tolist(), strict=True))


def _starts(groups: Ints) -> Ints:
    return np.flatnonzero(np.diff(groups, prepend=-1))


def _softmax(scores: Floats, groups: Ints) -> Floats:
    """Within each run of equal `groups`."""
    starts = _starts(groups)
    sizes = np.diff(starts, append=len(groups))
    raised = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    return raised / np.repeat(np.add.reduceat(raised, starts), sizes)
