"""Small JPEG copies of images, for pages."""

import io
from pathlib import Path

import pandas as pd
from PIL import Image

from zice.images.reading import read_image
from zice.parallel import thread_map
from zice.storage.cache import cached
from zice.storage.code_digest import code_digest

SIDE = 512  # enough to set beside a scan on the review page


def jpeg_of(image: Image.Image) -> bytes:
    data = io.BytesIO()
    image.save(data, "JPEG", quality=80)
    return data.getvalue()


def _thumbnail(location: str) -> bytes:
    return jpeg_of(read_image(location, SIDE))


def thumbnails(images: pd.DataFrame, cache: Path) -> list[bytes]:
    """A cached JPEG for each row of a table of `path` and `digest`."""
    paths = dict(zip(images["digest"], images["path"], strict=True))
    folder = cache / "thumbnails" / code_digest(__name__)
    stored = cached(
        folder, paths, lambda keys: thread_map(_thumbnail, map(paths.__getitem__, keys))
    )
    return [stored[digest] for digest in images["digest"]]


def with_thumbnails(exemplars: pd.DataFrame, images: list[Path], cache: Path) -> pd.DataFrame:
    """A `thumbnail` for each exemplar whose path is in one of the tables in `images`."""
    paths = pd.concat(map(pd.read_parquet, images))[["digest", "path"]].drop_duplicates("digest")
    located = paths[paths["digest"].isin(exemplars["digest"])]
    jpegs = dict(zip(located["digest"], thumbnails(located, cache), strict=True))
    return exemplars.assign(thumbnail=[jpegs.get(digest) for digest in exemplars["digest"]])
