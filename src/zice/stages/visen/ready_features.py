"""Take a benchmark's features from a file in the format of `res101.mat`."""

from pathlib import Path

import pandas as pd

from zice.errors import ZiceError
from zice.storage.artifacts import save_matrix
from zice.visen.data.xian import read_features


def run(images: Path, file: Path, features: Path) -> None:
    used = pd.read_parquet(images).query("used")
    matrix, files = read_features(file)
    rows = pd.Index(files).get_indexer(used["file"])
    if (rows < 0).any():
        raise ZiceError(f"{file} has no features for {used['file'][rows < 0].iloc[0]}.")
    save_matrix(matrix[rows], used[["file"]], features)
