"""Encode the images that the dataset uses, or one shard of them."""

from pathlib import Path

import pandas as pd

from zice.artifacts import save_matrix
from zice.config.encoders import Encoder
from zice.images.features import image_features


def run(
    kind: str,
    table: Path,
    images: Path,
    weights: Path,
    settings: Encoder,
    cache: Path,
    features: Path,
    shard: int = 0,
    shards: int = 1,
) -> None:
    used = pd.read_parquet(table).query("problem.isna()")["digest"]
    located = pd.read_parquet(images).drop_duplicates("digest").set_index("digest")["path"]
    wanted = located[sorted(digest for digest in used if int(digest[:8], 16) % shards == shard)]
    matrix, rows = image_features(
        wanted.reset_index(), weights, settings, cache, kind == "photographs"
    )
    save_matrix(matrix, rows, features)
