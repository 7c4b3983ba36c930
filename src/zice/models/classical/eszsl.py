"""ESZSL (Romera-Paredes and Torr 2015): a bilinear score x' V a, in closed form.

    V = (X X' + g I)^-1  X Y A'  (A A' + l I)^-1

g is `feature_penalty`, l is `class_penalty`, and Y holds the labels as 0 and 1.
"""

from collections.abc import Iterator

import numpy as np

from zice.arrays import Floats
from zice.config.classical import Eszsl
from zice.models.base import Scorer, Task
from zice.models.classical.bilinear import Diagonalised
from zice.models.classical.prepared import Choice, PreparedTask, Search, Trial, fit_best


def fit(task: Task, settings: Eszsl) -> Scorer:
    def search(prepared: PreparedTask) -> Search:
        system = Diagonalised.of(prepared, np.ones(len(prepared.seen)))

        def model(choice: Choice) -> Scorer:
            return Scorer(prepared.scale, prepared.vectors @ solve(system, **choice))

        return _trials(prepared, system, settings), model

    return fit_best(task, settings.centre, search)


def solve(system: Diagonalised, feature_penalty: float, class_penalty: float) -> Floats:
    """V', (k, d)."""
    divisors = np.outer(system.class_values + class_penalty, system.image_values + feature_penalty)
    return system.class_axes @ (system.cross / divisors @ system.image_axes.T)


def _trials(prepared: PreparedTask, system: Diagonalised, settings: Eszsl) -> Iterator[Trial]:
    queries = prepared.queries @ system.image_axes
    classes = prepared.vectors[prepared.candidates] @ system.class_axes
    for on_classes in settings.class_penalty:
        prototypes = classes / (system.class_values + on_classes) @ system.cross
        for on_features in settings.feature_penalty:
            accuracy = prepared.accuracy(queries / (system.image_values + on_features), prototypes)
            yield accuracy, {"feature_penalty": on_features, "class_penalty": on_classes}
