"""Encode the images that the dataset uses, or one shard of them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from zice.config.encoders import Encoder
from zice.images.inspection import load_crops
from zice.pages.drawings import load_drawings
from zice.pages.features import drawing_features
from zice.storage.artifacts import load_matrix, save_matrix
from zice.storage.shards import shard_of


def run(
    kind: str,
    table: Path,
    images: Path,
    crops: Path,
    drawings: Path,
    weights: Path,
    settings: Encoder,
    cache: Path,
    features: Path,
    shard: int = 0,
    shards: int = 1,
    parts: Sequence[Path] = (),
) -> None:
    """`parts` are finished shards, to join. They may come from a GPU that this job lacks."""
    if parts:
        return _join(parts, features)
    used = pd.read_parquet(table).query("problem.isna()")["digest"]
    located = pd.read_parquet(images).drop_duplicates("digest").set_index("digest")["path"]
    wanted = located[sorted(digest for digest in used if shard_of(digest, shards) == shard)]
    matrix, rows = drawing_features(
        *(wanted.reset_index(), weights, settings, cache, kind == "photographs"),
        *(load_crops(crops), load_drawings(drawings)),
    )
    return save_matrix(matrix, rows, features)


def _join(parts: Sequence[Path], features: Path) -> None:
    loaded = [load_matrix(part) for part in parts]
    # An empty shard does not know the width of a feature.
    matrices, tables = zip(*([pair for pair in loaded if len(pair[1])] or loaded[:1]), strict=True)
    rows = pd.concat(tables, ignore_index=True).sort_values("digest", kind="stable")
    save_matrix(np.vstack(matrices)[rows.index], rows, features)
