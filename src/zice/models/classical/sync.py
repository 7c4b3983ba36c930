"""Synthesised classifiers (Changpinyo et al. 2016), with one phantom on each seen class.

Class c has the classifier w_c = sum_r s_cr v_r, where s_c is the softmax of -p |a_c - a_r|^2 over
the phantoms r, and p is `sharpness`. The penalty acts on w, so the seen classes' w are ordinary
hinge classifiers, and the phantoms' v follow from them.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import softmax

from zice.arrays import Floats, Ints
from zice.config.classical import Loss, Sync
from zice.models.base import Scorer, Task
from zice.models.classical.hinge import Hinge, classifier_path, largest_violation, one_vs_other
from zice.models.classical.prepared import Choice, PreparedTask, Search, Trial, dense, fit_best

JITTER = 1e-9  # two classes may have the same vector


def fit(task: Task, settings: Sync) -> Scorer:
    return fit_best(task, settings.centre, lambda prepared: _search(prepared, settings))


def _search(prepared: PreparedTask, settings: Sync) -> Search:
    distances = squared_distances(prepared)
    among_seen, of_candidates = distances[prepared.seen], distances[prepared.candidates]
    loss = hinge_of(settings.loss, prepared.labels, among_seen)
    penalties = sorted(settings.penalty, reverse=True)
    path = classifier_path(
        prepared.images, len(prepared.seen), loss, penalties, settings.iterations
    )
    classifiers = dict(zip(penalties, path, strict=True))

    def trials() -> Iterator[Trial]:
        for sharpness in settings.sharpness:
            mixture = mixtures(of_candidates, among_seen, sharpness)
            for penalty, weights in classifiers.items():
                accuracy = prepared.accuracy(prepared.queries, mixture @ weights)
                yield accuracy, {"penalty": penalty, "sharpness": sharpness}

    def model(choice: Choice) -> Scorer:
        mixture = mixtures(distances, among_seen, choice["sharpness"])
        return Scorer(prepared.scale, mixture @ classifiers[choice["penalty"]])

    return trials(), model


def squared_distances(prepared: PreparedTask) -> Floats:
    """(classes, seen), in units of the median distance between two seen classes."""
    vectors, seen = prepared.vectors, prepared.seen
    lengths = (vectors * vectors).sum(axis=1)
    squared = lengths[:, None] + lengths[seen] - 2 * dense(vectors @ vectors[seen].T)
    squared[squared < 1e-12] = 0
    apart = squared[seen][squared[seen] > 0]
    return squared / np.median(apart) if len(apart) else squared


def hinge_of(name: Loss, labels: Ints, squared: Floats) -> Hinge:
    if name == "one_vs_other":
        return one_vs_other(labels)
    margins = np.sqrt(squared) if name == "structured" else 1 - np.eye(len(squared))
    return largest_violation(labels, margins)


def mixtures(squared: Floats, among_seen: Floats, sharpness: float) -> Floats:
    """(classes, seen): S_c inv(S_seen), which takes seen classifiers to those of any classes."""
    # S_seen is a Gaussian kernel with each row divided by its sum, so Cholesky inverts it.
    kernel = np.exp(-sharpness * among_seen)
    factor = cho_factor(kernel + JITTER * np.eye(len(kernel)))
    return cho_solve(factor, softmax(-sharpness * squared, axis=1).T).T * kernel.sum(axis=1)
