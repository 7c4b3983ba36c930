"""The untrained image-text model: the species whose name is most like the image."""

import numpy as np

from zice.arrays import Floats, unit_rows
from zice.config.models import NamesOnly
from zice.models.base import NAME_SCALE, Scorer, Task


def fit(task: Task, _: NamesOnly) -> Scorer:
    def embed(features: Floats) -> Floats:
        return NAME_SCALE * unit_rows(features.astype(np.float32))

    return Scorer(embed, np.asarray(task.embeddings["names"]))
