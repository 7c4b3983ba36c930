"""Load a dataset's files for a model."""

from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import BaseModel
from scipy import sparse

from zice.arrays import Floats
from zice.dataset.tables import Dataset
from zice.storage.artifacts import load_matrix
from zice.study.tasks import Features, ModelInputs
from zice.taxonomy.ranks import LEVELS


class ModelInputFiles(BaseModel):
    illustrations: Path
    classes: Path
    splits: Path
    features: Path
    sources: list[Path]  # each is named after its source
    photographs: Path | None = None
    photograph_features: Path | None = None

    def load(self) -> ModelInputs:
        dataset = Dataset.load(self.illustrations, self.classes, self.splits)
        sources = {path.stem.split("-")[0]: _read_source(path) for path in self.sources}
        photographs, shot = pd.DataFrame(columns=LEVELS, dtype="str"), np.zeros((0, 0), np.float32)
        if self.photographs and self.photograph_features:
            photographs = pd.read_parquet(self.photographs)
            shot = Features.load(self.photograph_features).of(photographs)
        return ModelInputs(dataset, Features.load(self.features), sources, photographs, shot)


def _read_source(path: Path) -> Floats | sparse.csr_array:
    if path.suffix == ".npy":
        return load_matrix(path)[0]
    entries = pd.read_parquet(path)
    return sparse.csr_array((entries["weight"], (entries["row"], entries["column"])))
