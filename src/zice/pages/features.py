"""The features of a collection's images, as every model but the paper's sees them."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from zice.arrays import Floats
from zice.config.encoders import Encoder
from zice.images.drawing import Drawing
from zice.images.features import image_features
from zice.images.views import Crop
from zice.pages.drawings import find_drawings


def drawing_features(
    images: pd.DataFrame,
    weights: Path,
    settings: Encoder,
    cache: Path,
    photographs: bool = False,
    crops: Mapping[str, list[Crop]] | None = None,
    drawings: Mapping[str, Drawing] | None = None,
) -> tuple[Floats, pd.DataFrame]:
    """`image_features` of each image's drawing, which is found here unless `drawings` has it.

    The paper's ten crops are of the plate as it is, unless their encoder could read its text.
    """
    if settings.view == "crops" and not settings.reads_names:
        return image_features(images, weights, settings, cache, photographs, crops)
    drawings = find_drawings(images, cache, photographs) if drawings is None else drawings
    return image_features(images, weights, settings, cache, photographs, drawings=drawings)
