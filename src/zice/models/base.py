"""The interface of every model: `fit(task, settings)` returns a `Scorer`.

A method's settings class names the module that holds its `fit`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import scipy

from zice.arrays import Bools, Floats, Ints
from zice.storage.compression import Vectors

PRODUCT_SCORES = 8_000_000
MIN_PRODUCT_ROWS = 512  # with fewer, a product spends much of its time on reading the prototypes
BLOCK_SCORES = 4_000_000  # few enough to stay in the processor's cache from one pass to the next
NAME_SCALE = 100  # about the factor from a cosine to a logit with which image-text models train


@dataclass(frozen=True)
class Samples:
    """Labelled images."""

    features: Floats  # (images, d): the view used for evaluation
    labels: Ints  # (images,): rows of the task's classes
    # Reads augmented views by their numbers, which run on from one image to the next.
    views: Callable[[Ints], Floats] | None = None
    view_counts: Ints | None = None  # (images,): how many views each image has


@dataclass(frozen=True)
class Evidence:
    """Images with a lineage, which need not end in one of the task's classes."""

    features: Floats  # (images, d)
    lineages: Ints  # (images, levels), in the codes of the task's lineages


@dataclass(frozen=True)
class Names:
    """The names of the classes and of their taxa, in the space of the image features."""

    vectors: Vectors  # (prompts, d), of unit length
    rows: dict[str, Ints]  # for `species` and any other kind of name, each class's vector
    has_english: Bools  # (classes,)


@dataclass(frozen=True)
class Task:
    """All that a model may learn from. Test images are not in here."""

    train: Samples
    validation: Samples  # of unseen classes: for early stopping and hyper-parameters only
    lineages: Ints  # (classes, levels): a code for each taxon, coarse to fine; -1 is a gap
    embeddings: dict[str, Floats | scipy.sparse.csr_array]  # (classes, k): unit rows, or zero
    seed: int = 0
    coarse: Evidence | None = None  # plates named only to a genus or above
    photographs: Evidence | None = None
    names: Names | None = None


@dataclass(frozen=True)
class Scorer:
    """A fitted model. The score of a class is `embed(features) @ prototypes[class]`."""

    embed: Callable[[Floats], Floats]  # (images, d) -> (images, m), each row on its own
    prototypes: Floats  # (classes, m)
    details: dict[str, Any] = field(default_factory=dict)  # chosen settings; JSON types only

    def score(self, features: Floats, candidates: Ints | slice = slice(None)) -> Floats:
        """(images, candidates); higher is likelier."""
        return dot_scores(self.prototypes[candidates])(self.embed(features))


def dot_scores(prototypes: Floats) -> Callable[[Floats], Floats]:
    """A function from embedded images to scores, in which equal prototypes tie exactly."""
    matrix, columns = _distinct(prototypes)
    return lambda embedded: (embedded.astype(np.float32, copy=False) @ matrix).take(columns, axis=1)


def score_blocks(queries: Floats, prototypes: Floats) -> Iterator[tuple[slice, Floats]]:
    """Yield blocks of rows of `queries` with their `dot_scores`, to bound memory."""
    matrix, columns = _distinct(prototypes)
    rows = max(PRODUCT_SCORES // len(columns), MIN_PRODUCT_ROWS)
    step, has_twins = max(BLOCK_SCORES // len(columns), 1), matrix.shape[1] < len(columns)
    for start in range(0, len(queries), rows):
        product = queries[start : start + rows].astype(np.float32, copy=False) @ matrix
        for first in range(0, len(product), step):
            block = product[first : first + step]
            scores = block.take(columns, axis=1) if has_twins else block
            yield slice(start + first, start + first + len(block)), scores


def _distinct(prototypes: Floats) -> tuple[Floats, Ints]:
    """The distinct prototypes as the columns of a matrix, and each prototype's column."""
    # A matrix product may round two equal columns differently, so each is computed once.
    first: dict[bytes, int] = {}
    twins = [first.setdefault(row.tobytes(), n) for n, row in enumerate(prototypes)]
    distinct, columns = np.unique(twins, return_inverse=True)
    return prototypes[distinct].astype(np.float32, copy=False).T, columns
