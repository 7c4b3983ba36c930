"""Weigh terms so that the softmax of their sum is calibrated (a conditional logit)."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from zice.arrays import Bools, Floats, Ints

RIVALS = 96  # the likeliest wrong classes of an image, and as many others drawn at random
PENALTY = 1.0


def shortlist(
    scores: Floats, labels: Ints, allowed: Bools, random: np.random.Generator
) -> tuple[Ints, Floats]:
    """For each image the true class, then its rivals; and the log of how many each stands for."""
    ranked = np.where(allowed, scores, -np.inf)
    ranked[np.arange(len(labels)), labels] = np.inf
    count = int(allowed.sum())
    columns = np.argsort(-ranked, axis=1, kind="stable")[:, :count]
    if count <= 2 * RIVALS + 1:
        return columns, np.zeros(columns.shape)
    rest = count - RIVALS - 1
    drawn = RIVALS + 1 + random.integers(rest, size=(len(labels), RIVALS))
    columns = np.hstack([columns[:, : RIVALS + 1], np.take_along_axis(columns, drawn, axis=1)])
    stands_for = np.repeat([1, rest / RIVALS], [RIVALS + 1, RIVALS])
    return columns, np.tile(np.log(stands_for), (len(labels), 1))


def fit_weights(values: Floats, offsets: Floats, start: Floats) -> Floats:
    """`values` is (images, choices, terms), the true choice first. Few images keep near `start`."""
    values = values - values[:, :1]
    flat = values.reshape(-1, len(start)).astype(np.float64)

    def log_probabilities(weights: Floats) -> Floats:
        return log_softmax((flat @ weights).reshape(offsets.shape) + offsets, axis=1)

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs, moved = log_probabilities(weights), weights - start
        gradient = np.exp(logs).ravel() @ flat + PENALTY * moved
        return -logs[:, 0].sum() + PENALTY / 2 * moved @ moved, gradient

    def curvature(weights: Floats) -> Floats:
        weighted = flat * np.exp(log_probabilities(weights)).reshape(-1, 1)
        means = weighted.reshape(values.shape).sum(axis=1)
        return weighted.T @ flat - means.T @ means + PENALTY * np.eye(len(start))

    options = {"gtol": 1e-3, "initial_trust_radius": 4}
    return minimize(loss, start, jac=True, hess=curvature, method="trust-exact", options=options).x
