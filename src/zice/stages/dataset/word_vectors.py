"""Train word vectors on a folder of text."""

from pathlib import Path

import pandas as pd

from zice.config.data import Text
from zice.embeddings.corpus import text_files, train_vectors
from zice.errors import ZiceError
from zice.storage.artifacts import save_matrix
from zice.taxonomy.backbone import Backbone


def run(folder: Path, backbone: Path, settings: Text, vectors: Path) -> None:
    files = text_files(folder, settings.exclude)
    if not files:
        raise ZiceError(f"{folder} holds no .txt or .txt.gz file that `text.exclude` lets through.")
    trained = train_vectors(files, Backbone(backbone), settings)
    save_matrix(trained.vectors, pd.DataFrame({"token": trained.index_to_key}), vectors)
