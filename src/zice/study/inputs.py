"""The files that a model learns from."""

from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import BaseModel
from scipy import sparse

from zice.arrays import Floats
from zice.dataset.tables import DatasetFiles
from zice.models.base import Names
from zice.ranks import LEVELS
from zice.storage.artifacts import load_matrix
from zice.study.features import Features
from zice.study.tasks import ModelInputs


class ModelInputFiles(BaseModel):
    dataset: DatasetFiles
    features: Path
    embeddings: dict[str, Path] = {}
    photographs: Path | None = None
    photograph_features: Path | None = None
    prompts: Path | None = None

    def load(self) -> ModelInputs:
        photos, photo_features = pd.DataFrame(columns=LEVELS, dtype="str"), np.zeros((0, 0), "f4")
        if self.photographs and self.photograph_features:
            photos = pd.read_parquet(self.photographs)
            photo_features = Features.load(self.photograph_features).of(photos)
        embeddings = {name: _read_embedding(path) for name, path in self.embeddings.items()}
        dataset, features = self.dataset.load(), Features.load(self.features)
        names = _read_names(self.prompts, dataset.classes) if self.prompts else None
        return ModelInputs(dataset, features, embeddings, photos, photo_features, names)


def _read_names(path: Path, classes: pd.DataFrame) -> Names:
    vectors, prompts = load_matrix(path)
    # The species of a taxon share its prompt, which is compared with each image only once.
    numbers, first = pd.factorize(prompts["prompt"])[0], ~prompts["prompt"].duplicated()
    kinds = prompts.groupby("kind", sort=False).indices
    rows = {kind: numbers[places] for kind, places in kinds.items()}
    return Names(vectors[first].astype(np.float32), rows, classes["english"].notna().to_numpy())


def _read_embedding(path: Path) -> Floats | sparse.csr_array:
    if path.suffix == ".npy":
        return load_matrix(path)[0]
    entries = pd.read_parquet(path)
    return sparse.csr_array((entries["weight"], (entries["row"], entries["column"])))
