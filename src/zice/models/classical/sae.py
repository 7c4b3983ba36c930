"""The semantic autoencoder (Kodirov et al. 2017).

W minimises |X - W' S|^2 + w |W X - S|^2, where w is `encoder_weight`, so it solves

    (S S') W + W (w X X') = (1 + w) S X'.

The encoder scores by cos(W x, a), and the decoder by cos(x, W' a). Nothing is normalised over
test images or test classes.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from zice.arrays import Floats, unit_rows
from zice.config.classical import Sae
from zice.models.base import Scorer, Task
from zice.models.classical.bilinear import Diagonalised
from zice.models.classical.prepared import Choice, PreparedTask, Search, Trial, fit_best


def fit(task: Task, settings: Sae) -> Scorer:
    def search(prepared: PreparedTask) -> Search:
        system = Diagonalised.of(prepared, prepared.counts.astype(float))
        return _trials(prepared, system, settings), partial(_model, prepared, system)

    return fit_best(task, settings.centre, search)


def _model(prepared: PreparedTask, system: Diagonalised, choice: Choice) -> Scorer:
    weights = solve(system, choice["encoder_weight"])
    decoded = prepared.vectors @ weights
    if choice["direction"] == "decoder":
        return Scorer(prepared.scale, unit_rows(decoded))
    # (W x).a is x.(W' a), so prototypes stay d wide however many taxa there are.
    metric = weights.T @ weights

    def embed(features: Floats) -> Floats:
        images = prepared.scale(features)
        lengths = np.sqrt((images @ metric * images).sum(axis=1, keepdims=True).clip(1e-24))
        return (images / lengths).astype(np.float32)

    return Scorer(embed, decoded)


def solve(system: Diagonalised, encoder_weight: float) -> Floats:
    """W, (k, d); the solution of least norm where there are several."""
    return system.class_axes @ (_core(system, encoder_weight) @ system.image_axes.T)


def _core(system: Diagonalised, weight: float) -> Floats:
    divisors = np.add.outer(system.class_values, weight * system.image_values)
    return (1 + weight) * system.cross / divisors


def _trials(prepared: PreparedTask, system: Diagonalised, settings: Sae) -> Iterator[Trial]:
    queries = prepared.queries @ system.image_axes
    classes = prepared.vectors[prepared.candidates] @ system.class_axes
    for weight in settings.encoder_weight:
        decoded = classes @ _core(system, weight)
        for direction in settings.direction:
            # The length of W x is the same for all classes, so it changes no ranking.
            prototypes = unit_rows(decoded) if direction == "decoder" else decoded
            choice = {"direction": direction, "encoder_weight": weight}
            yield prepared.accuracy(queries, prototypes), choice
