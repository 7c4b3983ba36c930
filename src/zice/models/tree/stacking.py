"""Weigh terms so that the softmax of their sum is calibrated (a conditional logit)."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from zice.arrays import Bools, Floats, Ints

RIVALS = 96  # the likeliest wrong classes of an image, and as many others drawn at random
PENALTY = 1.0


def nearest_allowed(scores: Floats, labels: Ints, allowed: Bools, lineages: Ints) -> Ints:
    """Each label, or where it is no candidate, the likeliest of its nearest relatives that is."""
    labels, candidates = labels.copy(), np.flatnonzero(allowed)
    for image in np.flatnonzero(~allowed[labels]):
        relatives = candidates
        for level, taxon in enumerate(lineages[labels[image]]):
            nearer = relatives[lineages[relatives, level] == taxon]
            relatives = nearer if len(nearer) else relatives
        labels[image] = relatives[scores[image, relatives].argmax()]
    return labels


def shortlist(
    scores: Floats, labels: Ints, allowed: Bools, random: np.random.Generator
) -> tuple[Ints, Floats]:
    """For each image the true class, then its rivals; and the log of how many each stands for."""
    candidates = np.flatnonzero(allowed)
    ranked = -scores[:, candidates]
    ranked[np.arange(len(labels)), np.searchsorted(candidates, labels)] = -np.inf
    if len(candidates) <= 2 * RIVALS + 1:
        return candidates[np.argsort(ranked, axis=1, kind="stable")], np.zeros(ranked.shape)
    order, rest = np.argpartition(ranked, (0, RIVALS), axis=1), len(candidates) - RIVALS - 1
    drawn = RIVALS + 1 + random.integers(rest, size=(len(labels), RIVALS))
    columns = np.hstack([order[:, : RIVALS + 1], np.take_along_axis(order, drawn, axis=1)])
    stands_for = np.repeat([1, rest / RIVALS], [RIVALS + 1, RIVALS])
    return candidates[columns], np.tile(np.log(stands_for), (len(labels), 1))


def fit_weights(values: Floats, offsets: Floats, start: Floats) -> Floats:
    """`values` is (images, choices, terms), the true choice first. Few images keep near `start`."""
    values = values - values[:, :1]
    flat = values.reshape(-1, len(start)).astype(np.float64)

    def log_probabilities(weights: Floats) -> Floats:
        return log_softmax((flat @ weights).reshape(offsets.shape) + offsets, axis=1)

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs, moved = log_probabilities(weights), weights - start
        gradient = np.exp(logs).ravel() @ flat + PENALTY * moved
        return float(-logs[:, 0].sum() + PENALTY / 2 * moved @ moved), gradient

    def curvature(weights: Floats) -> Floats:
        weighted = flat * np.exp(log_probabilities(weights)).reshape(-1, 1)
        means = weighted.reshape(values.shape).sum(axis=1)
        return weighted.T @ flat - means.T @ means + PENALTY * np.eye(len(start))

    options = {"gtol": 1e-3, "initial_trust_radius": 4}
    return minimize(loss, start, jac=True, hess=curvature, method="trust-exact", options=options).x
