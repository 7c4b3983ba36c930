"""Turn any scan into a small upright sRGB image, in bounded memory."""

import logging
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image

from zice.errors import ZiceError
from zice.images.decoding.problems import CAMERA_RAW, UnreadableImage, explained, unsupported
from zice.images.decoding.streamed import read_streamed
from zice.images.decoding.tiff_pages import picture_numbers, read_tiff
from zice.images.decoding.whole import read_heic, read_jpeg_2000, read_with_pillow
from zice.sources.scans import page_location, split_page

__all__ = ["WORKING_SIDE", "UnreadableImage", "page_locations", "page_numbers", "read_image"]

MAX_BYTES = 8 << 30
WORKING_SIDE = 640

# Formats, by how their files begin.
TIFF = rb"II[*+]\0|MM\0[*+]"
READERS: dict[bytes, Callable[[Path, int], Image.Image]] = {
    rb"\xff\xd8|\x89PNG|GIF8[79]a|RIFF....WEBP": read_streamed,
    rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51": read_jpeg_2000,
    rb"....ftyp(....)*?avi[fs]": partial(read_with_pillow, "AVIF"),
    rb"....ftyp(hei[cmsx]|hev[cx]|m[is]f1)": read_heic,
    rb"BM.{12}[\x0c-\x7c]\0\0\0": partial(read_with_pillow, "BMP"),
    rb"P[1-6]\s+[#\d]": partial(read_with_pillow, "PPM"),
}
NO_IMAGE = "not a TIFF, JPEG, JPEG 2000, PNG, WebP, GIF, HEIC, AVIF, BMP or PNM image"
UNSUPPORTED = {
    rb"II\*\0....CR|IIR[OS]|MMOR|IIU\0|FUJIFILM|....ftypcrx |(II\*\0....)?IIII.waR": CAMERA_RAW,
    rb"\xff\x0a|\0\0\0\x0cJXL ": "a JPEG XL image",
    rb"8BPS": "a Photoshop file",
    rb"%PDF": "a PDF",
    rb"AT&TFORM": "a DjVu file",
}

# Their messages name no file, and whatever stops a decoder comes back as `UnreadableImage`.
for _library in ("pyvips", "tifffile", "imagecodecs"):
    logging.getLogger(_library).setLevel(logging.CRITICAL + 1)


def read_image(location: str, side: int = WORKING_SIDE) -> Image.Image:
    """Read a file, or `FILE#page=N`, reduced to at most `side` pixels, transparency as white."""
    path, page = split_page(location)
    with explained():
        start = _start(path)
        if re.match(TIFF, start):
            return read_tiff(path, side, page)
        for signature, read in READERS.items():
            if re.match(signature, start, re.DOTALL):
                if page > 1:
                    raise UnreadableImage(f"the file has no page {page}")
                return read(path, side)
    raise UnreadableImage(NO_IMAGE)


def read_or_stop(location: str) -> Image.Image:
    """`read_image`, with an error that names the file."""
    try:
        return read_image(location)
    except UnreadableImage as error:
        raise ZiceError(f"{location}: {error}.") from error


def page_numbers(path: Path) -> list[int]:
    """The pages of a TIFF that are pictures of their own. Any other file has the one page."""
    try:
        with explained():
            return picture_numbers(path) if re.match(TIFF, _start(path)) else [1]
    except UnreadableImage:
        return [1]  # reading it gives the reason


def page_locations(path: Path) -> list[str]:
    """What `read_image` takes for each picture in a file."""
    return [page_location(str(path), page) for page in page_numbers(path)]


def _start(path: Path) -> bytes:
    """The first bytes of a file, unless they or its size rule it out."""
    size = path.stat().st_size
    if not path.is_file():
        raise UnreadableImage("not a file, or a folder that may not be opened")
    if size == 0:
        raise UnreadableImage("the file is empty")
    if size > MAX_BYTES:
        raise UnreadableImage(f"the file is larger than the limit of {MAX_BYTES >> 30} GB")
    with path.open("rb") as file:
        start = file.read(32)
    for signature, what in UNSUPPORTED.items():
        if re.match(signature, start, re.DOTALL):
            raise unsupported(what)
    return start
