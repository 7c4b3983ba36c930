"""SigLIP's image tower on a CPU, which needs no torch."""

from pathlib import Path

import numpy as np
from PIL import Image

from zice.arrays import Floats
from zice.images.views import squash
from zice.inference.checkpoint import Tower
from zice.inference.siglip import image_tower


class SiglipNetwork:
    patch_side: int | None = None

    def __init__(self, tower: Tower, precision: str, cache: Path) -> None:
        self._about, self._network = tower.description, image_tower(tower, precision, cache)

    def native(self, image: Image.Image) -> np.ndarray:
        return squash(image, self._about["image_size"])

    def __call__(self, views: np.ndarray) -> Floats:
        mean, std = (np.array(self._about[key], np.float32) for key in ("mean", "std"))
        pixels = (views / np.float32(255) - mean) / std
        return np.vstack([*map(self._network, pixels)]).astype(np.float16)
