"""The majority guess: whatever the image, a species of the lineage with most plates."""

import numpy as np

from zice.arrays import Floats
from zice.config.models import Majority
from zice.models.base import Scorer, Task
from zice.taxonomy.tree import GAP


def fit(task: Task, _: Majority) -> Scorer:
    """Rank classes by the training plates of their phylum, then of their class, and so on."""
    ranks: Floats = np.zeros(len(task.lineages))
    for taxa in task.lineages.T:
        plates = np.bincount(taxa[task.train.labels] + 1, minlength=taxa.max() + 2)[taxa + 1]
        counts = np.where(taxa == GAP, 0, plates)
        ranks = 1.0 + np.unique(ranks * (counts.max() + 1) + counts, return_inverse=True)[1]
    return Scorer(lambda features: np.ones((len(features), 1), np.float32), ranks[:, None])
