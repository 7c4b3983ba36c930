"""Coupled dictionary learning (Jiang et al. 2018).

An image x has the code z = (D1 D1' + g I)^-1 D1 x, where g is `code_penalty`. It is compared by
cosine in three spaces, whose scores add: `v` with a class's visual prototype, `l` (z) with the
class's code, and `a` (z D2) with its class vector. The vectors of unseen classes enter training;
their images do not.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np

from zice.arrays import Floats, Ints, unit_rows
from zice.config.classical import Cdl
from zice.evaluation.generalised import per_class_top1
from zice.models.base import Scorer, Task
from zice.models.classical.dictionaries import State, Weights, descend
from zice.models.classical.prepared import (
    Choice,
    PreparedTask,
    Scaling,
    Search,
    Trial,
    dense,
    fit_best,
    principal_axes,
)


@dataclass(frozen=True)
class Iterate:
    """The model after some iterations."""

    scale: Scaling
    visual: Floats  # (atoms, d)
    semantic: Floats  # (atoms, k)
    classes: dict[str, Floats]  # the classes in each space, in unit rows

    def views(self, images: Floats, code_penalty: float) -> dict[str, Floats]:
        """Scaled images in each space, in unit rows."""
        gram = self.visual @ self.visual.T + code_penalty * np.eye(len(self.visual))
        codes = images @ np.linalg.solve(gram, self.visual).T
        return {"v": images, "l": unit_rows(codes), "a": unit_rows(codes @ self.semantic)}

    def scores(self, images: Floats, code_penalty: float) -> dict[str, Floats]:
        """(images, classes) in each space."""
        views = self.views(images, code_penalty)
        return {s: views[s].astype("f4") @ self.classes[s].astype("f4").T for s in views}

    def scorer(self, spaces: str, code_penalty: float) -> Scorer:
        def embed(features: Floats) -> Floats:
            views = self.views(self.scale(features), code_penalty)
            return np.hstack([views[space] for space in spaces.split("+")], dtype=np.float32)

        return Scorer(embed, np.hstack([self.classes[space] for space in spaces.split("+")]))


def fit(task: Task, settings: Cdl) -> Scorer:
    def search(whole: PreparedTask) -> Search:
        prepared, everything = compact(whole, settings.most_atoms), np.arange(len(task.lineages))

        def model(choice: Choice) -> Scorer:
            steps = iterates(prepared, weights_of(choice), settings.most_atoms, everything)
            last = next(islice(steps, choice["iterations"] - 1, None))
            return last.scorer(choice["spaces"], choice["code_penalty"])

        return _trials(prepared, settings), model

    return fit_best(task, settings.centre, search)


def compact(prepared: PreparedTask, size: int) -> PreparedTask:
    """Class vectors in at most `size` leading directions, since that many atoms span no more."""
    if prepared.vectors.shape[1] <= size:
        return replace(prepared, vectors=dense(prepared.vectors))
    _, axes = principal_axes(prepared.vectors[prepared.seen])
    return replace(prepared, vectors=prepared.vectors @ axes[:, :size])


def weights_of(choice: Choice) -> Weights:
    return Weights(*(choice[name] for name in Weights._fields))


def iterates(
    prepared: PreparedTask, weights: Weights, atoms: int, wanted: Ints
) -> Iterator[Iterate]:
    """The model of the `wanted` classes after each iteration; no other unseen class takes part."""
    order = np.concatenate([prepared.seen, np.setdiff1d(wanted, prepared.seen)])
    rows = np.argsort(order)[np.searchsorted(np.sort(order), wanted)]
    vectors = prepared.vectors[order]

    def model(state: State) -> Iterate:
        spaces = {"v": state.prototypes, "l": state.codes, "a": vectors}
        classes = {space: unit_rows(matrix[rows]) for space, matrix in spaces.items()}
        return Iterate(prepared.scale, state.visual, state.semantic, classes)

    return map(model, descend(prepared.sums, prepared.counts, vectors, weights, atoms))


def _trials(prepared: PreparedTask, settings: Cdl) -> Iterator[Trial]:
    grid = product(settings.semantic_weight, settings.unseen_weight, settings.image_weight)
    for weights in map(Weights._make, grid):
        steps = iterates(prepared, weights, settings.most_atoms, prepared.candidates)
        for count, model in enumerate(islice(steps, max(settings.iterations)), 1):
            for penalty in settings.code_penalty if count in settings.iterations else []:
                scores = model.scores(prepared.queries, penalty)
                for spaces in settings.spaces:
                    accuracy = per_class_top1(combined(scores, spaces), prepared.answers)
                    choice = {"iterations": count, "code_penalty": penalty, "spaces": spaces}
                    yield accuracy, weights._asdict() | choice


def combined(scores: dict[str, Floats], spaces: str) -> Floats:
    return np.sum([scores[space] for space in spaces.split("+")], axis=0)
