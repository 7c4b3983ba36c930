"""Take an attribute set's features from a file in the format of `res101.mat`."""

from pathlib import Path

import pandas as pd

from zice.storage.artifacts import save_matrix
from zice.visen.data.xian import read_features


def run(images: Path, file: Path, features: Path) -> None:
    used = pd.read_parquet(images).query("used")
    save_matrix(read_features(file, used["file"]), used[["file"]], features)
