"""The model `best`: Gaussians on the tree, fed by plates, photographs and text.

The weights of the evidence are fitted on plates that the evidence does not contain: validation
plates, and training plates out of fold.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from zice.arrays import Bools, Floats, Ints
from zice.config.models import Tree
from zice.evaluation.generalised import harmonic_bias
from zice.models.base import Evidence, Scorer, Task
from zice.models.tree.folds import Folds, with_plates
from zice.models.tree.stacking import fit_weights, shortlist
from zice.models.tree.terms import Terms, embed, gather_terms

MAX_QUERIES = 500  # of each fold, and of each kind; far more than some thirty weights need


def fit(task: Task, settings: Tree) -> Scorer:
    return fit_terms(task, settings, Folds.random(task), np.ones(len(task.lineages), bool))[1]


def fit_terms(task: Task, settings: Tree, folds: Folds, candidates: Bools) -> tuple[Terms, Scorer]:
    """The evidence, and the model that weighs it. `folds` and `candidates` are for `stack`."""
    terms = terms_of(task, settings)
    weights, bias = terms.plain_weights(), 0.0
    if settings.stacking:
        weights, bias = stack(task, settings, folds, candidates)
    prototypes = terms.prototypes(weights)
    prototypes[terms.seen, -1] -= bias
    by_name = dict(zip(terms.names, weights.round(3).tolist(), strict=True))
    details = {"weights": by_name, "seen_bias": bias}
    return terms, Scorer(partial(embed, terms.whiten), prototypes, details)


def terms_of(task: Task, settings: Tree) -> Terms:
    """The evidence of the task's training plates, photographs and text."""
    plates = Evidence(task.train.features, task.lineages[task.train.labels])
    photographs = task.photographs if "photographs" in settings.sources else None
    if not photographs or not len(photographs.features):
        photographs = Evidence(plates.features[:0], plates.lineages[:0])
    if task.coarse and settings.coarse_labels:
        plates = Evidence(
            np.vstack([plates.features, task.coarse.features]),
            np.vstack([plates.lineages, task.coarse.lineages]),
        )
    descriptions = {
        name: vectors
        for name, vectors in task.embeddings.items()
        if name not in {"hierarchy", "photographs"} and vectors.shape[1]
    }
    return gather_terms(plates, photographs, task.lineages, descriptions, settings)


def out_of_fold(task: Task, settings: Tree, folds: Folds) -> Iterator[tuple[Ints, Terms]]:
    """Each fold's training plates, with the evidence of all the others."""
    for rows, kept in folds:
        yield rows, terms_of(with_plates(task, kept), settings)


def stack(task: Task, settings: Tree, folds: Folds, candidates: Bools) -> tuple[Floats, float]:
    """The weights of the terms, and what to take off seen classes for the best harmonic mean."""
    random = np.random.default_rng(task.seed)
    unseen = np.array_split(random.permutation(len(task.validation.labels)), len(folds))
    cases = []
    for (rows, terms), others in zip(out_of_fold(task, settings, folds), unseen, strict=True):
        rows, others = random.permutation(rows)[:MAX_QUERIES], others[:MAX_QUERIES]
        features = np.vstack([task.train.features[rows], task.validation.features[others]])
        labels = np.concatenate([task.train.labels[rows], task.validation.labels[others]])
        rough = terms.whiten(features) @ terms.vectors[0].T
        columns, offsets = shortlist(rough, labels, candidates, random)
        cases.append((terms.values(features, columns), offsets, terms.seen[columns]))
    values, offsets, seen = map(np.concatenate, zip(*cases, strict=True))
    weights = fit_weights(values, offsets, terms.plain_weights())
    return weights, harmonic_bias(values @ weights, np.zeros(len(seen), int), seen)
