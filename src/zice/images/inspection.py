"""Inspect each image: whether it can be used, its crops, and a sketch to compare it by."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from scipy.ndimage import gaussian_filter

from zice.arrays import Floats, unit_rows
from zice.errors import ZiceError
from zice.images.reading import UnreadableImage, read_image
from zice.images.views import BLANK, PREPROCESSING_VERSION, Crop, find_crops, is_blank, trim
from zice.parallel import thread_map
from zice.progress import progress
from zice.storage.cache import cached

INSPECTION_VERSION = 1  # raise it when sketches or the test for blank pages change
SKETCH_SIDE = 24


@dataclass(frozen=True)
class Inspection:
    problem: str | None
    crops: list[Crop]
    sketch: Floats  # (SKETCH_SIDE ** 2,), of unit length


def inspect_images(images: pd.DataFrame, cache: Path) -> dict[str, Inspection]:
    """By digest, for a table of `path` and `digest`."""
    paths = dict(zip(images["digest"], images["path"], strict=True))

    def inspect(digests: list[str]) -> Iterable[bytes]:
        results = thread_map(_inspect, [paths[digest] for digest in digests])
        return progress(results, "Inspecting", len(digests), "images")

    folder = cache / "inspections" / f"{PREPROCESSING_VERSION}.{INSPECTION_VERSION}"
    stored = cached(folder, paths, inspect)
    found = {digest: _unpack(value) for digest, value in stored.items()}
    # A newer reader may open what an older one could not.
    failed = [digest for digest in found if found[digest].problem not in (None, BLANK)]
    return found | {digest: _unpack(_inspect(paths[digest])) for digest in failed}


def load_crops(path: Path) -> dict[str, list[Crop]]:
    """The crops of each digest, from a table of `digest` and the fields of `Crop`."""
    crops: dict[str, list[Crop]] = {}
    for row in pd.read_parquet(path).to_dict("records"):
        crops.setdefault(row.pop("digest"), []).append(Crop(**row))
    return crops


def _sketch(image: Image.Image) -> Floats:
    """The drawing's coarse structure, free of paper tone, margins and size."""
    small = trim(image).convert("L").resize((SKETCH_SIDE, SKETCH_SIDE), Image.Resampling.BOX)
    grey = np.asarray(small, np.float32)
    structure = (gaussian_filter(grey, 0.7) - gaussian_filter(grey, 2)).ravel()
    return unit_rows(structure - structure.mean())


def _inspect(path: str) -> bytes:
    try:
        image = read_image(path)
    except UnreadableImage as error:
        # A fault of the machine must not drop the image from the dataset.
        if error.transient:
            raise ZiceError(f"{path}: {error}. Put that right, and run again.") from error
        return _pack(str(error))
    return _pack(BLANK) if is_blank(image) else _pack(None, image)


def _pack(problem: str | None, image: Image.Image | None = None) -> bytes:
    sketch = _sketch(image) if image else np.zeros(SKETCH_SIDE**2)
    header = json.dumps([problem, find_crops(image) if image else []])
    return header.encode() + b"\n" + sketch.astype(np.float16).tobytes()


def _unpack(value: bytes) -> Inspection:
    header, sketch = value.split(b"\n", 1)
    problem, crops = json.loads(header)
    return Inspection(problem, [Crop(*crop) for crop in crops], np.frombuffer(sketch, np.float16))
