"""The features of an attribute set's photographs."""

from pathlib import Path

import pandas as pd

from zice.arrays import Floats
from zice.config.encoders import Encoder
from zice.images.features import image_features
from zice.pages.features import drawing_features


def photo_features(images: pd.DataFrame, weights: Path, settings: Encoder, cache: Path) -> Floats:
    """The features of `images` (`path, digest`), among which one picture may be there twice."""
    encode = drawing_features if settings.reads_names else image_features  # watermarks name birds
    matrix, rows = encode(images, weights, settings, cache, photographs=True)
    return matrix[pd.Index(rows["digest"]).get_indexer(images["digest"])]
