"""Encode an attribute set's images."""

from pathlib import Path

import pandas as pd

from zice.config.encoders import Encoder
from zice.storage.artifacts import save_matrix
from zice.visen.photo_features import photo_features


def run(images: Path, weights: Path, settings: Encoder, cache: Path, features: Path) -> None:
    used = pd.read_parquet(images).query("used")
    save_matrix(photo_features(used, weights, settings, cache), used[["file"]], features)
