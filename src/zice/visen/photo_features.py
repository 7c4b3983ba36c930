"""The features of an attribute set's photographs."""

from pathlib import Path

import pandas as pd

from zice.arrays import Floats
from zice.config.encoders import Encoder
from zice.images.features import image_features


def photo_features(images: pd.DataFrame, weights: Path, settings: Encoder, cache: Path) -> Floats:
    """The features of `images` (`path, digest`), among which one picture may be there twice."""
    matrix, rows = image_features(images, weights, settings, cache, photographs=True)
    return matrix[pd.Index(rows["digest"]).get_indexer(images["digest"])]
