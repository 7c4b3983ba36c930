"""The model `best`: Gaussians on the tree, fed by plates, photographs, text and names.

The weights of the evidence are fitted on plates that the evidence does not contain: validation
plates, and training plates out of fold.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from zice.arrays import Bools, Floats, Ints, unit_rows
from zice.config.models import Tree
from zice.evaluation.generalised import harmonic_bias
from zice.models.base import Evidence, Scorer, Task
from zice.models.tree.folds import Folds, with_plates
from zice.models.tree.image_terms import ImageTerms, image_terms
from zice.models.tree.name_terms import START_WEIGHTS, name_hubness, name_terms
from zice.models.tree.stacking import fit_weights, nearest_allowed, shortlist
from zice.models.tree.terms import Terms, Weights
from zice.models.tree.whitening import Whitening

MAX_QUERIES = 500  # of each fold, and of each kind; far more than some thirty weights need


@dataclass(frozen=True)
class TreeTerms:
    """All terms of the score, before they are weighted."""

    images: ImageTerms
    names: Terms | None

    def start_weights(self) -> dict[str, float]:
        """The weights before stacking. Without names, they score by one cosine."""
        first = self.images.terms.names[0]
        weights = dict.fromkeys(self.images.terms.names, 0.0)
        if not self.names:
            return weights | {first: 2}
        return weights | dict.fromkeys(self.names.names, 0.0) | {first: 0.5} | START_WEIGHTS

    def compare(self, features: Floats) -> list[tuple[Terms, list[Floats]]]:
        """Each set of terms, with its dot products for some images."""
        spaces = [(self.images.terms, self.images.whiten(features))]
        if self.names:
            spaces.append((self.names, unit_rows(features.astype(np.float32))))
        return [(terms, terms.dot_products(images)) for terms, images in spaces]

    def scorer(self, weights: Weights) -> Scorer:
        """Its prototypes hold the names' part, if any, then the images' part, then the offset."""
        prototypes = self.images.terms.prototypes(weights)
        if self.names:
            named = self.names.prototypes(weights)
            prototypes[:, -1] += named[:, -1]
            prototypes = np.hstack([named[:, :-1], prototypes])
        details = {"weights": {name: round(weight, 3) for name, weight in weights.items()}}
        with_names = self.names is not None
        return Scorer(
            partial(embed, self.images.whiten, with_names=with_names), prototypes, details
        )


def embed(whiten: Whitening, features: Floats, with_names: bool = False) -> Floats:
    """The images in the layout of a tree's prototypes."""
    plain = [unit_rows(features.astype(np.float32))] if with_names else []
    return np.hstack([*plain, whiten(features), np.ones((len(features), 1), np.float32)])


def fit(task: Task, settings: Tree) -> Scorer:
    terms = terms_of(task, settings)
    if not settings.stacking:
        return terms.scorer(terms.start_weights())
    weights, bias = stack(task, settings, Folds.random(task), np.ones(len(task.lineages), bool))
    return terms.scorer(with_seen_bias(weights, bias))


def with_seen_bias(weights: dict[str, float], bias: float) -> dict[str, float]:
    return weights | {"seen": weights["seen"] - bias}


def terms_of(task: Task, settings: Tree) -> TreeTerms:
    """The evidence of the task's training plates, photographs, text and names."""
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
        if name not in {"hierarchy", "photographs", "names"} and vectors.shape[1]
    }
    images = image_terms(plates, photographs, task.lineages, descriptions, settings)
    if not task.names:
        return TreeTerms(images, None)
    # Only that of the species' own names is a term.
    vectors, own = task.names.vectors[:], task.names.rows["species"]
    hubness = np.zeros(len(vectors), np.float32)
    hubness[own] = name_hubness(vectors[own], task.train.features)
    return TreeTerms(images, name_terms(task.names, hubness))


def out_of_fold(task: Task, settings: Tree, folds: Folds) -> Iterator[tuple[Ints, TreeTerms]]:
    """Each fold's training plates, with the evidence of all the others."""
    for rows, kept in folds:
        yield rows, terms_of(with_plates(task, kept), settings)


def stack(
    task: Task, settings: Tree, folds: Folds, listed: Bools
) -> tuple[dict[str, float], float]:
    """The weights of the terms, and what to take off seen classes for the best harmonic mean.

    The candidates of a fold are the `listed` classes, and those of which it has an image.
    """
    random = np.random.default_rng(task.seed)
    unseen = np.array_split(random.permutation(len(task.validation.labels)), len(folds))
    cases = []
    for (rows, terms), others in zip(out_of_fold(task, settings, folds), unseen, strict=True):
        rows, others = random.permutation(rows)[:MAX_QUERIES], others[:MAX_QUERIES]
        features = np.vstack([task.train.features[rows], task.validation.features[others]])
        labels = np.concatenate([task.train.labels[rows], task.validation.labels[others]])
        start, compared = terms.start_weights(), terms.compare(features)
        rough = np.sum([part.scores(products, start) for part, products in compared], axis=0)
        allowed = listed | terms.images.seen | terms.images.photographed
        labels = nearest_allowed(rough, labels, allowed, task.lineages)
        columns, offsets = shortlist(rough, labels, allowed, random)
        values = np.dstack([part.values(products, columns) for part, products in compared])
        cases.append((values, offsets, terms.images.seen[columns]))
    values, offsets, seen = map(np.concatenate, zip(*cases, strict=True))
    weights = fit_weights(values, offsets, np.array(list(start.values())))
    bias = harmonic_bias(values @ weights, np.zeros(len(seen), int), seen)
    return dict(zip(start, weights.tolist(), strict=True)), bias
