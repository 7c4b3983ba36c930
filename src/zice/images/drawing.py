"""The drawing on a plate, as an encoder is shown it: cut out, without text, and upright."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from zice.images.boxes import Box, Size

DRAWING_SIDE, MAX_PLATE_SIDE = 640, 3300


class Drawing(NamedTuple):
    size: Size  # of the image that the boxes are in
    box: Box
    rotation: int  # degrees clockwise
    text: list[Box]

    @property
    def is_whole(self) -> bool:
        return self.box == (0, 0, *self.size) and not self.rotation and not self.text

    @property
    def wanted_side(self) -> int:
        """The size at which to read the plate, for the drawing to have enough pixels."""
        return min(DRAWING_SIDE * max(self.size) // max(self.box[2:]), MAX_PLATE_SIDE)

    def cut_from(self, image: Image.Image) -> Image.Image:
        """`image` may have any size."""
        pixels = np.array(image)
        blank(pixels, [line.scaled(self.size, image.size) for line in self.text])
        return turned(pixels[self.box.scaled(self.size, image.size).slices], self.rotation)


def blank(pixels: np.ndarray, lines: list[Box]) -> None:
    """Paint over each line in the usual colour of its surroundings."""
    size = pixels.shape[1::-1]
    for line in lines:
        around = pixels[line.grown(3, size).slices]
        rim = np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]])
        pixels[line.grown(1, size).slices] = np.median(rim, axis=0)


def turned(pixels: np.ndarray, rotation: int) -> Image.Image:
    return Image.fromarray(np.rot90(pixels, -rotation // 90))
