"""JPEG 2000, HEIC, AVIF, BMP and PNM, whose decoders hand over the whole image at once."""

import math
import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import imagecodecs
import numpy as np
import pyvips
from PIL import Image, ImageFile, Jpeg2KImagePlugin

from zice.images.boxes import Box, Size
from zice.images.decoding.pixels import Meaning, render
from zice.images.decoding.problems import DAMAGED, UnreadableImage, check_size, memory

CODESTREAM = b"\xff\x4f\xff\x51"
SPACES = {"L": "b-w", "LA": "b-w", "I": "b-w", "F": "b-w", "CMYK": "cmyk"}
# A JPEG 2000 cannot be decoded in part, so a region is cut from a resolution of at most this size.
MAX_PIXELS_FOR_REGION = 40_000_000


def read_with_pillow(name: str, path: Path, side: int, box: Box | None) -> Image.Image:
    with _opened(name, path) as scan, memory(10 * scan.width * scan.height):
        meaning = _oriented(scan)
        return _render(_samples(scan), meaning, side, box)


def pillow_size(name: str, path: Path) -> Size:
    with _opened(name, path) as scan:
        return _oriented(scan).upright_size


@contextmanager
def _opened(name: str, path: Path) -> Iterator[ImageFile.ImageFile]:
    Image.init()
    if name == "HEIF":
        import pi_heif  # late, as few collections need it

        pi_heif.register_heif_opener()
    with path.open("rb") as file:
        # Not `Image.open`, which has a lower limit on pixels than ours.
        scan = Image.OPEN[name][0](file, "")
        check_size(*scan.size)
        yield scan


def jpeg_2000_size(path: Path) -> Size:
    with _opened("JPEG2000", path) as header:
        return header.size


def read_jpeg_2000(path: Path, side: int, box: Box | None) -> Image.Image:
    with _opened("JPEG2000", path) as header:
        meaning, bands = _meaning(header), len(header.getbands())
    samples, bits = _reduced_jpeg_2000(path, _side_needed(header.size, side, box)), _depth(path)
    # Pillow rounds deep colour to 8 bits, and the brightest values overflow to 0. imagecodecs
    # keeps the depth, but reads only the full resolution, so it is left for where that matters.
    if bits > 8 and samples.itemsize == 1 and (samples.min() == 0 or samples.max() < 64):
        with memory(6 * bands * header.width * header.height + path.stat().st_size):
            samples = imagecodecs.jpeg2k_decode(path.read_bytes())
            return _render(samples, replace(meaning, bits=bits), side, box)
    return _render(samples, meaning, side, box)


def _side_needed(size: Size, side: int, box: Box | None) -> int:
    """The side of the whole image at which the box has `side`, as far as memory allows."""
    if box is None:
        return side
    halvings = max(0, math.ceil(math.log(size[0] * size[1] / MAX_PIXELS_FOR_REGION, 4)))
    wanted = side * max(size) // max(box.width, box.height)
    return max(side, min(wanted, max(size) >> halvings))


def _reduced_jpeg_2000(path: Path, side: int) -> np.ndarray:
    """The smallest stored resolution that is large enough."""
    for halvings in range(5, -1, -1):
        with Jpeg2KImagePlugin.Jpeg2KImageFile(path) as scan:
            if halvings and max(scan.size) >> halvings < side:
                continue
            scan.reduce = halvings
            needed = 8 * len(scan.getbands()) * scan.width * scan.height >> 2 * halvings
            try:
                with memory(needed + path.stat().st_size):
                    scan.load()
                    return _samples(scan)
            except UnreadableImage as error:
                # Nothing tells beforehand how many resolutions a file holds.
                if error.transient:
                    raise
    raise UnreadableImage(DAMAGED)


def _depth(path: Path) -> int:
    """The bits of a JPEG 2000's first component, which Pillow does not tell."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return (data[data.find(CODESTREAM) + 42] & 0x7F) + 1


def _meaning(scan: ImageFile.ImageFile) -> Meaning:
    mode = scan.mode.split(";")[0]
    bits = {"I": 16, "F": 0}.get(mode, 8)
    return Meaning(scan.size, SPACES.get(mode, "srgb"), bits, profile=scan.info.get("icc_profile"))


def _oriented(scan: ImageFile.ImageFile) -> Meaning:
    return replace(_meaning(scan), orientation=scan.getexif().get(274, 1))


def _samples(scan: Image.Image) -> np.ndarray:
    return np.asarray(scan.convert("RGBA") if scan.mode in ("1", "P", "PA") else scan)


def _render(samples: np.ndarray, meaning: Meaning, side: int, box: Box | None) -> Image.Image:
    return render(pyvips.Image.new_from_array(samples), meaning, side, box)
