"""Linear classifiers without a bias, under SynC's three hinge losses."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy.optimize import minimize

from zice.arrays import Floats, Ints
from zice.models.classical.prepared import principal_axes

Hinge = Callable[[Floats], tuple[float, Floats]]
"""Scores (images, classes), which it may overwrite, to the loss and its gradient in the scores."""


def one_vs_other(labels: Ints) -> Hinge:
    """The mean over images of the sum over classes of max(0, 1 - t s)^2; t is 1 if true, else -1.

    The authors also divide by the number of classes. Without that, one grid of penalties suits
    30 classes and 3,000.
    """
    own = np.arange(len(labels)), labels

    def loss(scores: Floats) -> tuple[float, Floats]:
        of_own = np.minimum(scores[own] - 1, 0)
        scores += 1
        errors = np.maximum(scores, 0, out=scores)
        errors[own] = of_own
        value = np.einsum("ij,ij->i", errors, errors).mean(dtype=np.float64)
        errors *= 2 / len(labels)
        return float(value), errors

    return loss


def largest_violation(labels: Ints, margins: Floats) -> Hinge:
    """The mean over images of max_c [margins[y, c] + s_c - s_y], with a subgradient.

    Margins of 1 between different classes give Crammer and Singer's loss, and the distances
    between class vectors give the structured one.
    """
    rows, wanted = np.arange(len(labels)), margins.astype(np.float32)[labels]

    def loss(scores: Floats) -> tuple[float, Floats]:
        scores += wanted
        worst = scores.argmax(axis=1)
        value = (scores[rows, worst] - scores[rows, labels]).mean(dtype=np.float64)
        scores[:] = 0
        scores[rows, worst] += 1 / len(labels)
        scores[rows, labels] -= 1 / len(labels)
        return float(value), scores

    return loss


def classifier_path(
    images: Floats, classes: int, loss: Hinge, penalties: Iterable[float], iterations: int
) -> Iterator[Floats]:
    """For each penalty p, the W (classes, d) that minimises loss(X W') + p/2 |W|^2, by L-BFGS.

    Each fit starts from the last. It runs in coordinates that whiten the curvature of a squared
    loss, where tens of iterations do the work of hundreds.
    """
    variances, axes = principal_axes(images / np.sqrt(len(images)))
    rotated = (images @ axes).astype(np.float32)

    def objective(flat: Floats, steps: Floats, penalty: float) -> tuple[float, Floats]:
        weights = flat.reshape(classes, -1) * steps
        value, by_score = loss(rotated @ weights.astype(np.float32).T)
        gradient = (by_score.T @ rotated + penalty * weights) * steps
        return value + penalty / 2 * float(np.vdot(weights, weights)), gradient.ravel()

    weights, options = np.zeros((classes, len(variances))), {"maxiter": iterations, "maxcor": 5}
    for penalty in penalties:
        steps = (2 * variances + penalty) ** -0.5
        start = (weights / steps).ravel()
        found = minimize(objective, start, (steps, penalty), "L-BFGS-B", True, options=options)
        weights = found.x.reshape(classes, -1) * steps
        yield weights @ axes.T
