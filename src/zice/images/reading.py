"""Turn any scan into a small upright sRGB image, in bounded memory."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyvips
from PIL import Image, Jpeg2KImagePlugin

from zice.errors import ZiceError
from zice.sources.scans import split_page

MOST_PIXELS = 1_000_000_000
MOST_BYTES = 8 << 30
WORKING_SIDE = 640
JPEG_2000_STARTS = (b"\x00\x00\x00\x0cjP  ", b"\xff\x4f\xff\x51")

pyvips.cache_set_max(0)
# Scans come from anywhere, so only the decoders of the formats we state may see them.
pyvips.operation_block_set("VipsForeignLoad", True)
for _format in ("Jpeg", "Png", "Tiff", "Webp", "Nsgif"):
    pyvips.operation_block_set(f"VipsForeignLoad{_format}", False)


class UnreadableImage(ZiceError):
    """The message is the reason, without the file's name."""


def read_image(location: str, side: int = WORKING_SIDE) -> Image.Image:
    """Read a file, or `FILE#page=N`, reduced to at most `side` pixels, transparency as white."""
    path, page = split_page(location)
    with _opened(path) as descriptor:
        if os.pread(descriptor, 8, 0).startswith(JPEG_2000_STARTS):
            image = _jpeg_2000(path, side).thumbnail_image(side, size="down")
        else:
            options = "fail_on=error" + (f",page={page - 1}" if page > 1 else "")
            source = pyvips.Source.new_from_descriptor(descriptor)
            header = pyvips.Image.new_from_source(source, options, access="sequential")
            _check_size(header.width, header.height)
            if header.format == "float":
                scan = pyvips.Image.new_from_source(source, options)
                image = _from_floats(scan).thumbnail_image(side, size="down")
            else:
                image = pyvips.Image.thumbnail_source(
                    source, side, size="down", option_string=options, fail_on="error"
                )
        return Image.fromarray(_as_srgb(image).numpy().reshape(image.height, image.width, 3))


def page_numbers(path: Path) -> list[int]:
    """The pages of a TIFF that are pictures of their own, not reduced copies of the first."""
    try:
        with _opened(path) as descriptor:
            source = pyvips.Source.new_from_descriptor(descriptor)
            first = pyvips.Image.tiffload_source(source)
            others = range(1, first.get_n_pages())
            pages = {n + 1: pyvips.Image.tiffload_source(source, page=n) for n in others}
    except UnreadableImage:
        return [1]

    def is_preview(page: pyvips.Image) -> bool:
        scale = page.width / first.width
        return scale < 0.6 and abs(page.height - first.height * scale) <= 2

    return [1, *(number for number, page in pages.items() if not is_preview(page))]


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    """A file descriptor, since libvips reads brackets in a file's name as options."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise UnreadableImage("not a file, or a folder that may not be opened")
        if size == 0:
            raise UnreadableImage("the file is empty")
        if size > MOST_BYTES:
            raise UnreadableImage(f"the file is larger than the limit of {MOST_BYTES >> 30} GB")
        with path.open("rb") as file:
            yield file.fileno()
    except pyvips.Error as error:
        if re.search("known format|blocked", error.detail):
            raise UnreadableImage("not a TIFF, JPEG, JPEG 2000, PNG, WebP or GIF image") from error
        raise UnreadableImage("the image is damaged or cut off") from error
    except (OSError, SyntaxError) as error:
        reason = getattr(error, "strerror", None) or "the image is damaged or cut off"
        raise UnreadableImage(reason.lower()) from error


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise UnreadableImage(f"{width} x {height} pixels is past the limit of {MOST_PIXELS:,}")


def _jpeg_2000(path: Path, side: int) -> pyvips.Image:
    """Through Pillow, because the libvips in wheels has no decoder for it."""
    for halvings in range(5, -1, -1):
        with Jpeg2KImagePlugin.Jpeg2KImageFile(path) as scan:
            _check_size(*scan.size)
            if halvings and max(scan.size) >> halvings < side:
                continue
            scan.reduce = halvings
            try:
                scan.load()
            except OSError:
                # Nothing tells beforehand how many resolutions a file holds.
                if halvings:
                    continue
                raise
            meaning = {"I;16": "grey16", "L": "b-w", "LA": "b-w", "CMYK": "cmyk"}.get(scan.mode)
            pixels = np.asarray(scan.convert("RGBA") if scan.mode.startswith("P") else scan)
            image = pyvips.Image.new_from_array(pixels, interpretation=meaning or "srgb")
            if profile := scan.info.get("icc_profile"):
                image.set_type(pyvips.GValue.blob_type, "icc-profile-data", profile)
            break
    return image


def _from_floats(scan: pyvips.Image) -> pyvips.Image:
    """Floats run from 0 to 1, or from 0 to 255."""
    scaled = (scan * (255 if scan.max() < 2 else 1)).cast("uchar")
    return scaled.copy(interpretation="srgb" if scan.bands > 2 else "b-w")


def _as_srgb(image: pyvips.Image) -> pyvips.Image:
    if image.get_typeof("icc-profile-data"):
        image = image.icc_transform("srgb", embedded=True, intent="relative")
    image = image.colourspace("srgb")
    return (image.flatten(background=255) if image.hasalpha() else image)[:3].cast("uchar")
