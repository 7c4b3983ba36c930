"""Folds of a task's training plates, for fitting on some plates and asking about the others."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from zice.arrays import Bools, Ints
from zice.models.base import Evidence, Samples, Task

FOLDS = 5
NO_FOLD = -1  # never left out


@dataclass(frozen=True)
class Folds:
    """Both arrays cover the plates of `task.train`, and then those of `task.coarse`."""

    numbers: Ints
    asked: Bools  # a query while its fold is left out; the fold's other plates only leave with it

    @classmethod
    def random(cls, task: Task) -> Self:
        named = np.random.default_rng(task.seed).permutation(len(task.train.labels)) % FOLDS
        coarse = len(task.coarse.features) if task.coarse else 0
        numbers = np.pad(named, (0, coarse), constant_values=NO_FOLD)
        return cls(numbers, numbers != NO_FOLD)

    def __iter__(self) -> Iterator[tuple[Ints, Bools]]:
        """For each fold its queries, as rows of `task.train`, and which plates remain."""
        for fold in np.unique(self.numbers[self.asked]):
            yield np.flatnonzero(self.asked & (self.numbers == fold)), self.numbers != fold

    def __len__(self) -> int:
        return len(np.unique(self.numbers[self.asked]))


def with_plates(task: Task, kept: Bools) -> Task:
    """The task with only some of its training plates, which are in the order of `Folds`."""
    named, rest = np.split(kept, [len(task.train.labels)])
    coarse = task.coarse and Evidence(task.coarse.features[rest], task.coarse.lineages[rest])
    train = Samples(task.train.features[named], task.train.labels[named])
    return replace(task, train=train, coarse=coarse)
