"""The interface of every model: `fit(task, settings)` returns a `Scorer`.

Each method lives in the module that its `method` setting names.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from zice.arrays import Floats, Ints


@dataclass(frozen=True)
class Samples:
    """Labelled images."""

    features: Floats  # (images, d): the view used for evaluation
    labels: Ints  # (images,): rows of the task's classes
    views: Floats | None = None  # (views, d): augmented views, those of one image together
    view_counts: Ints | None = None  # (images,): how many of `views` each image has


@dataclass(frozen=True)
class Task:
    """All that a model may learn from. Test images are not in here."""

    train: Samples
    validation: Samples  # of unseen classes: for early stopping and hyper-parameters only
    lineages: Ints  # (classes, levels): a code for each taxon, coarse to fine; -1 is a gap
    sources: dict[str, Floats | sparse.csr_array]  # (classes, k): unit rows, zero where missing
    seed: int = 0


@dataclass(frozen=True)
class Scorer:
    """A fitted model. The score of a class is `embed(features) @ prototypes[class]`."""

    embed: Callable[[Floats], Floats]  # (images, d) -> (images, m), each row on its own
    prototypes: Floats  # (classes, m)
    details: dict[str, Any] = field(default_factory=dict)  # chosen settings; JSON types only

    def score(self, features: Floats, candidates: Ints | slice = slice(None)) -> Floats:
        """(images, candidates); higher is likelier."""
        prototypes = self.prototypes[candidates].astype(np.float32, copy=False)
        return self.embed(features).astype(np.float32, copy=False) @ prototypes.T
