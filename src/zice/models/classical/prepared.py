"""What the classical methods share: their inputs, and the grid search on validation classes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from zice.arrays import Floats, Ints, unit_rows
from zice.errors import ZiceError
from zice.evaluation.generalised import per_class_top1
from zice.models.base import Scorer, Task

MAX_VALIDATION_CLASSES = 1000  # enough to rank a grid; the cost of a trial is their square

type Vectors = Floats | sparse.csr_array
Choice = dict[str, Any]  # a value for each setting that has a grid


@dataclass(frozen=True)
class Scaling:
    """Scales features to unit length, subtracts `centre`, and scales them again."""

    centre: Floats  # (d,)

    def __call__(self, features: Floats) -> Floats:
        return unit_rows(unit_rows(features.astype(np.float32)) - self.centre)


@dataclass(frozen=True)
class PreparedTask:
    """A task with scaled features, one vector for each class, and the validation queries."""

    scale: Scaling
    images: Floats  # (images, d): the training images, scaled
    labels: Ints  # (images,): rows of `seen`
    seen: Ints  # the classes that have training images
    vectors: Vectors  # (classes, k): all embeddings side by side, in unit rows
    queries: Floats  # (queries, d): validation images, scaled
    answers: Ints  # (queries,): rows of `candidates`
    candidates: Ints  # the validation classes

    @classmethod
    def of(cls, task: Task, centre: bool) -> Self:
        mean = unit_rows(task.train.features.astype(np.float32)).mean(axis=0)
        scale = Scaling(mean if centre else np.zeros_like(mean))
        seen, labels = np.unique(task.train.labels, return_inverse=True)
        vectors = _side_by_side(list(task.embeddings.values()), seen)
        if not abs(vectors[seen]).sum():
            raise ZiceError(f"None of the sources {list(task.embeddings)} holds a training class.")
        classes = np.random.default_rng(task.seed).permutation(np.unique(task.validation.labels))
        rows = np.isin(task.validation.labels, classes[:MAX_VALIDATION_CLASSES])
        candidates, answers = np.unique(task.validation.labels[rows], return_inverse=True)
        return cls(
            scale=scale,
            images=scale(task.train.features),
            labels=labels,
            seen=seen,
            vectors=vectors,
            queries=scale(task.validation.features[rows]),
            answers=answers,
            candidates=candidates,
        )

    @cached_property
    def counts(self) -> Ints:
        """(seen,): the images of each class."""
        return np.bincount(self.labels)

    @cached_property
    def sums(self) -> Floats:
        """(seen, d): the sum of each class's images."""
        ones, images = np.ones(len(self.labels)), np.arange(len(self.labels))
        return sparse.csr_array((ones, (self.labels, images))) @ self.images

    def accuracy(self, queries: Floats, prototypes: Floats) -> float:
        """Validation top-1, given `queries` as a model embeds them and the candidates' rows."""
        scores = queries.astype(np.float32) @ prototypes.astype(np.float32).T
        return per_class_top1(scores, self.answers)


Trial = tuple[float, Choice]  # validation top-1, and the choice that gave it
Search = tuple[Iterable[Trial], Callable[[Choice], Scorer]]  # and how to fit a choice in full


def fit_best(task: Task, centres: list[bool], search: Callable[[PreparedTask], Search]) -> Scorer:
    """The model of the first trial with the highest accuracy; its `details` say which."""
    searches = {centre: search(PreparedTask.of(task, centre)) for centre in centres}
    trials = ((*trial, centre) for centre, (tried, _) in searches.items() for trial in tried)
    accuracy, choice, centre = max(trials, key=lambda trial: trial[0])
    details = {"chosen": choice | {"centre": centre}, "validation_top1": accuracy}
    return replace(searches[centre][1](choice), details=details)


def principal_axes(rows: Vectors) -> tuple[Floats, Floats]:
    """The non-zero eigenvalues (r,) and eigenvectors (k, r) of `rows.T @ rows`, largest first.

    They come from the smaller of the two Gram matrices: a hierarchy has more taxa than species.
    """
    rows, is_wide = rows.astype(np.float64), rows.shape[1] > rows.shape[0]
    values, axes = np.linalg.eigh(dense(rows @ rows.T if is_wide else rows.T @ rows))
    kept = np.flatnonzero(values > 1e-10 * values[-1])[::-1]
    values, axes = values[kept], axes[:, kept]
    return values, rows.T @ (axes / np.sqrt(values)) if is_wide else axes


def dense(matrix: Vectors) -> Floats:
    return matrix.toarray() if isinstance(matrix, sparse.sparray) else matrix


def _side_by_side(embeddings: list[Vectors], seen: Ints) -> Vectors:
    parts = [_folded(part, seen) if sparse.issparse(part) else part for part in embeddings]
    if all(map(sparse.issparse, parts)):
        return sparse.csr_array(sparse.hstack(parts, "csr", np.float64) / np.sqrt(len(parts)))
    # Dense vectors in a sparse matrix would be far slower than taxa in a dense one.
    return unit_rows(np.hstack([dense(part) for part in parts], dtype=np.float64))


def _folded(embedding: sparse.csr_array, seen: Ints) -> sparse.csr_array:
    """The columns that no seen class has, as one. Lengths and products with seen classes stay."""
    known = abs(embedding[seen]).sum(axis=0) > 0
    rest = np.sqrt(embedding[:, ~known].power(2).sum(axis=1))
    return sparse.hstack([embedding[:, known], sparse.csr_array(rest[:, None])], "csr")
