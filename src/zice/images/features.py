"""Image features, cached by the image's content and by all that shapes them."""

import hashlib
import json
import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from tqdm import tqdm

from zice.arrays import Floats
from zice.config.encoders import Encoder
from zice.errors import ZiceError
from zice.images.encoders import ImageEncoder
from zice.images.precision import choose_precision
from zice.images.reading import UnreadableImage, read_image
from zice.sources.digests import image_digests
from zice.storage.cache import cached, file_digests
from zice.storage.code_digest import code_digest

logger = logging.getLogger(__name__)


def image_features(
    images: pd.DataFrame, weights: Path, settings: Encoder, cache: Path, photographs: bool = False
) -> tuple[Floats, pd.DataFrame]:
    """A float16 row for each view of each image (`path, digest`), and the rows' `digest, view`."""
    paths = dict(zip(images["digest"], images["path"], strict=True))

    def load(digest: str) -> tuple[Image.Image, None]:
        try:
            return read_image(paths[digest]), None
        except UnreadableImage as error:
            raise ZiceError(f"{paths[digest]}: {error}.") from error

    def encode(digests: list[str]) -> Iterator[bytes]:
        # Features stored under another content's digest would be wrong for ever.
        for digest, now in zip(
            digests, image_digests(map(paths.__getitem__, digests), cache), strict=True
        ):
            if digest != now:
                raise ZiceError(f"{paths[digest]} changed or vanished during the run. Run again.")
        logger.info("Embedding %d new images of %d.", len(digests), len(paths))
        results = ImageEncoder(weights, settings).map(load, digests, photographs)
        for encoded, _ in tqdm(
            results, f"Encoding with {weights.name}", len(digests), disable=None
        ):
            assert encoded
            yield " ".join(encoded.views).encode() + b"\n" + encoded.features.tobytes()

    folder = cache / "features" / _cache_key(weights, settings, cache, photographs)
    stored = cached(folder, paths, encode)
    rows, data = [], bytearray()
    for digest in paths:
        views, features = stored.pop(digest).split(b"\n", 1)
        rows += [(digest, view) for view in views.decode().split()]
        data += features
    matrix = np.frombuffer(data, np.float16).reshape(len(rows), -1 if rows else 0)
    return matrix, pd.DataFrame(rows, columns=["digest", "view"], dtype="str")


def _cache_key(weights: Path, settings: Encoder, cache: Path, photographs: bool) -> str:
    recipe = [
        file_digests(sorted(weights.glob("[!.]*")), cache),
        settings.model_dump(exclude={"model"}) | {"precision": choose_precision(settings)},
        code_digest(ImageEncoder.__module__, read_image.__module__),
        photographs,
    ]
    return hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:16]
