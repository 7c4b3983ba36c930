"""The pixels that a CNN trains on: an encoder's own view of an image, or a random part of it."""

import numpy as np
import torch
from PIL import Image, ImageOps
from timm.data import create_transform, resolve_model_data_config
from torch import nn

from zice.config.encoders import Encoder
from zice.images import views
from zice.images.reading import read_or_stop

MIN_SIDE = 0.7  # of a random part, as a share of the image's


class TrainingViews:
    def __init__(
        self, cnn: nn.Module, paths: list[str], settings: Encoder, photographs: bool
    ) -> None:
        self.transform = create_transform(**resolve_model_data_config(cnn))
        self.paths, self.settings, self.photographs = paths, settings, photographs

    def __call__(self, row: int, random: np.random.Generator | None = None) -> torch.Tensor:
        """(3, height, width). Without `random`, this is what `ImageEncoder` gives a CNN."""
        image = read_or_stop(self.paths[row])
        is_whole = self.settings.view == "whole"
        if is_whole and not self.photographs:
            image = views.clean_plate(image, self.settings.whiten_paper)
        image = _random_part(image, random) if random else image
        return self.transform(views.pad_square(image) if is_whole else image)


def _random_part(image: Image.Image, random: np.random.Generator) -> Image.Image:
    size = np.ceil(np.array(image.size) * random.uniform(MIN_SIDE, 1, 2)).astype(int)
    corner = random.integers(np.array(image.size) - size + 1)
    part = image.crop((*corner.tolist(), *(corner + size).tolist()))
    return ImageOps.mirror(part) if random.random() < 0.5 else part
