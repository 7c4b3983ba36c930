"""Weigh a figure's names against its picture, by Bayes' rule. `docs/captions.md` has the method."""

from dataclasses import dataclass

import numpy as np

from zice.arrays import Bools, Floats
from zice.labelling.captions.meanings import ScanOptions

# For all animals, then each level: how often the picture tells the figure's own taxon that far
# (fitted on left-out books, and smoothed),
OWN = np.array([0.003, 0.005, 0.005, 0.012, 0.08, 0.135, 0.76])
# and how often a name that is not the figure's is of a relative that close (set by hand).
FOREIGN = np.array([0.3, 0.05, 0.55, 0.06, 0.03, 0.01, 0])
# That a figure shows what its caption names, before the picture is seen. A safe answer must hold
# even where most captions are wrong.
ODDS, SAFE_ODDS = 12.0, 0.6
ROUNDS, REPEATED = 10, 0.1  # a name that another figure has taken keeps this share of its odds


@dataclass(frozen=True)
class Weighed:
    """What a picture makes of the names of its scan."""

    meant: Floats  # each option's share of its name, if that name is the figure's
    evidence: Floats  # for each name a likelihood ratio: above 1, the picture speaks for it


def weigh(options: ScanOptions, lifts: Floats) -> Weighed:
    """`lifts` are those of `Pictures`, for each option."""
    own, foreign = (options.shares * (lifts @ weights) for weights in (OWN, FOREIGN))
    totals = options.sums(own)
    return Weighed(own / totals[options.name], totals / options.sums(foreign))


def beliefs(odds: Floats) -> Floats:
    """The probability that each name is the figure's, from its odds against none being so."""
    return odds / (1 + odds.sum(axis=-1, keepdims=True))


def shared_out(odds: Floats, in_key: Bools) -> Floats:
    """(figures, names). Each name of a key is some figure's, so a figure is likelier to have one
    that no other figure suits."""
    if in_key.sum() < 2 or len(odds) < 2:
        return odds
    current = odds
    for _ in range(ROUNDS):
        missed = np.log1p(-beliefs(ODDS * current))
        free = REPEATED + (1 - REPEATED) * np.exp(missed.sum(axis=0) - missed)
        # This moves a figure's odds among the names, and adds none.
        moved = odds * free * in_key
        scale = (odds * in_key).sum(axis=1) / moved.sum(axis=1).clip(1e-300)
        current = (current + np.where(in_key, moved * scale[:, None], odds)) / 2
    return current
