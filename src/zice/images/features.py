"""Image features, cached by the image's content and by all that shapes them."""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from zice.arrays import Floats
from zice.config.encoders import Encoder
from zice.errors import ZiceError
from zice.images.drawing import Drawing
from zice.images.encoders import ImageEncoder, image_precision
from zice.images.reading import read_or_stop
from zice.images.views import PREPROCESSING_VERSION, Crop
from zice.progress import progress
from zice.sources.digests import image_digests
from zice.storage.cache import cache_key, cached, folder_digests

logger = logging.getLogger(__name__)


def image_features(
    images: pd.DataFrame,
    weights: Path,
    settings: Encoder,
    cache: Path,
    photographs: bool = False,
    crops: Mapping[str, list[Crop]] | None = None,
    drawings: Mapping[str, Drawing] | None = None,
) -> tuple[Floats, pd.DataFrame]:
    """A float16 row for each view of each image (`path, digest`), and the rows' `digest, view`.

    `crops` holds the stored crops by digest, for an encoder whose view is `crops`. Of an image
    that has one of `drawings`, the encoder sees only that.
    """
    paths = dict(zip(images["digest"], images["path"], strict=True))
    boxes = crops if crops and settings.view == "crops" and not photographs else {}
    cuts = {d: drawing for d, drawing in (drawings or {}).items() if not drawing.is_whole}
    parts = boxes or cuts
    entries = {d + (cache_key(parts[d]) if d in parts else ""): d for d in paths}

    def load(digest: str) -> tuple[Image.Image, None]:
        if digest not in cuts:
            return read_or_stop(paths[digest]), None
        return cuts[digest].cut_from(read_or_stop(paths[digest], cuts[digest].wanted_side)), None

    def encode(missing: list[str]) -> Iterator[bytes]:
        digests = [entries[entry] for entry in missing]
        # Features stored under another content's digest would be wrong for ever.
        current = image_digests([paths[digest] for digest in digests], cache)
        for digest, now in zip(digests, current, strict=True):
            if digest != now:
                raise ZiceError(f"{paths[digest]} changed or vanished during the run. Run again.")
        logger.info("Embedding %d new images of %d.", len(digests), len(paths))
        results = ImageEncoder(weights, settings, cache).map(load, digests, photographs, boxes.get)
        title = f"Encoding with {weights.name}"
        for encoded, _ in progress(results, title, len(digests), "images"):
            assert encoded
            yield " ".join(encoded.views).encode() + b"\n" + encoded.features.tobytes()

    folder = cache / "features" / _cache_key(weights, settings, cache, photographs)
    stored = cached(folder, entries, encode)
    rows, data = [], bytearray()
    for entry, digest in entries.items():
        views, features = stored.pop(entry).split(b"\n", 1)
        rows += [(digest, view) for view in views.decode().split()]
        data += features
    matrix = np.frombuffer(data, np.float16).reshape(len(rows), -1 if rows else 0)
    return matrix, pd.DataFrame(rows, columns=["digest", "view"], dtype="str")


def _cache_key(weights: Path, settings: Encoder, cache: Path, photographs: bool) -> str:
    """All that shapes the features. A setting counts only if it is named here, where it applies."""
    is_timm, is_whole = settings.library == "timm", settings.view == "whole"
    return cache_key(
        {
            "version": PREPROCESSING_VERSION,
            "weights": folder_digests(weights, cache),
            "library": settings.library,
            "head": is_timm and settings.head,
            "view": settings.view,
            "patches": settings.patches if is_timm and is_whole else None,
            "whiten_paper": is_whole and not photographs and settings.whiten_paper,
            "photographs": photographs,
            "precision": image_precision(weights, settings),
        }
    )
