"""A scan at the size at which its layout is found, and closer where small things need it."""

from functools import cached_property

import cv2
import numpy as np

from zice.images.boxes import Box, Size
from zice.images.reading import image_size, read_image

PAGE_SIDE = 1100
MAX_CLOSE_SIDE = 4400
MIN_CLOSE_SCALE = 1.2


class Page:
    """Boxes on a page are in its `pixels`."""

    def __init__(self, location: str) -> None:
        self.location = location
        self.image = read_image(location, PAGE_SIDE)
        self.pixels = np.asarray(self.image)
        self.size: Size = self.image.size
        self._by_side = {max(self.size): self.pixels}

    @cached_property
    def scan_size(self) -> Size:
        return image_size(self.location)

    def part(self, box: Box, wanted_scale: float = 1) -> np.ndarray:
        """The pixels of a box; more of them if they are to be enlarged and the scan has more."""
        if wanted_scale < MIN_CLOSE_SCALE or max(self.size) < PAGE_SIDE:
            return self.pixels[box.slices]
        # A half or a quarter of a scan's size is the quickest to decode.
        side = max(self.scan_size)
        while side > MAX_CLOSE_SIDE or side // 2 >= wanted_scale * PAGE_SIDE:
            side //= 2
        if side not in self._by_side:
            self._by_side[side] = np.asarray(read_image(self.location, side))
        close = self._by_side[side]
        return close[box.scaled(self.size, close.shape[1::-1]).slices]


def halved(pixels: np.ndarray, size: Size) -> np.ndarray:
    """As often as leaves it at least that size. Halving is far quicker than other reductions."""
    while pixels.shape[1] >= 2 * max(size[0], 1) and pixels.shape[0] >= 2 * max(size[1], 1):
        height, width = (side // 2 for side in pixels.shape[:2])
        even = pixels[: 2 * height, : 2 * width]
        pixels = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
    return pixels
