"""Small JPEG copies of images, for pages."""

import io
from pathlib import Path

import pandas as pd

from zice.images.reading import read_image
from zice.parallel import thread_map
from zice.ranks import LEVELS
from zice.storage.cache import cached
from zice.storage.code_digest import code_digest

SIDE = 256


def as_jpeg(location: str, side: int = SIDE) -> bytes:
    data = io.BytesIO()
    read_image(location, side).save(data, "JPEG", quality=80)
    return data.getvalue()


def thumbnails(images: pd.DataFrame, cache: Path) -> list[bytes]:
    """A cached JPEG for each row of a table of `path` and `digest`."""
    paths = dict(zip(images["digest"], images["path"], strict=True))
    folder = cache / "thumbnails" / code_digest(__name__)
    stored = cached(
        folder, paths, lambda keys: thread_map(as_jpeg, map(paths.__getitem__, keys)), 1024
    )
    return [stored[digest] for digest in images["digest"]]


def exemplar_table(
    plates: pd.DataFrame, photographs: pd.DataFrame, images: list[Path], cache: Path
) -> pd.DataFrame:
    """The images that a model shows as examples. The tables in `images` give their paths."""
    kinds = {"plate": plates, "photograph": photographs}
    exemplars = pd.concat(table.assign(kind=kind) for kind, table in kinds.items())
    exemplars = exemplars[["kind", "digest", *LEVELS, "credit", "licence"]].astype("str")
    paths = pd.concat(map(pd.read_parquet, images))[["digest", "path"]].drop_duplicates("digest")
    located = exemplars.merge(paths, on="digest", how="left")
    return exemplars.assign(thumbnail=thumbnails(located, cache))
