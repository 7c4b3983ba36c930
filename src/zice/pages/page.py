"""A scan at the size at which its layout is found, and closer where small things need it."""

from functools import cached_property

import numpy as np

from zice.images.boxes import Box, Size
from zice.images.reading import image_size, read_image

PAGE_SIDE = 1100
CLOSE_SIDE = 3300


class Page:
    """Boxes on a page are in its `pixels`."""

    def __init__(self, location: str) -> None:
        self.location = location
        self.image = read_image(location, PAGE_SIDE)
        self.pixels = np.asarray(self.image)
        self.size: Size = self.image.size

    @cached_property
    def scan_size(self) -> Size:
        return image_size(self.location)

    def part(self, box: Box, wanted_scale: float = 1) -> np.ndarray:
        """The pixels of a box; more of them if they are to be enlarged and the scan has more."""
        if wanted_scale < 1.2 or max(self.size) < PAGE_SIDE or self.scan_size == self.size:
            return self.pixels[box.slices]
        return self._close[box.scaled(self.size, self._close.shape[1::-1]).slices]

    @cached_property
    def _close(self) -> np.ndarray:
        return np.asarray(read_image(self.location, CLOSE_SIDE))
