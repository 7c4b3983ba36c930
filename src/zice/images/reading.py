"""Turn any scan, or a region of it, into a small upright sRGB image, in bounded memory."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from zice.errors import ZiceError
from zice.images.boxes import Box, Line, Size
from zice.images.decoding.archive import extracted, member_names
from zice.images.decoding.pdf import is_text_page, pdf_lines, pdf_size, read_pdf
from zice.images.decoding.pdf_documents import printed_numbers
from zice.images.decoding.problems import (
    CAMERA_RAW,
    MAX_BOOK_BYTES,
    MAX_IMAGE_BYTES,
    UnreadableImage,
    explained,
    no_page,
    unsupported,
)
from zice.images.decoding.streamed import read_streamed, streamed_size
from zice.images.decoding.tiff_pages import picture_numbers, read_tiff, tiff_size
from zice.images.decoding.whole import jpeg_2000_size, pillow_size, read_jpeg_2000, read_with_pillow
from zice.sources.scans import Location, split_page

__all__ = [
    *("WORKING_SIDE", "UnreadableImage", "holds_only_text", "image_size", "is_book"),
    *("page_labels", "page_numbers", "page_text", "read_image"),
]

WORKING_SIDE = 640


class Decoder(NamedTuple):
    """Both take the file first, and then the page if the format has pages."""

    read: Callable[..., Image.Image]  # then the side, and a box or None
    size: Callable[..., Size]

    def of(self, *given: object) -> Decoder:
        return Decoder(partial(self.read, *given), partial(self.size, *given))


# Formats, by how their files begin.
TIFF = rb"II[*+]\0|MM\0[*+]"
PDF = rb"%PDF-\d"
ZIP = rb"PK(\x03\x04|\x05\x06)"
BOOK = PDF + b"|" + ZIP
PILLOW = Decoder(read_with_pillow, pillow_size)
WITH_PAGES = {TIFF: Decoder(read_tiff, tiff_size), PDF: Decoder(read_pdf, pdf_size)}
WITHOUT_PAGES = {
    rb"\xff\xd8|\x89PNG|GIF8[79]a|RIFF....WEBP": Decoder(read_streamed, streamed_size),
    rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51": Decoder(read_jpeg_2000, jpeg_2000_size),
    rb"....ftyp(....)*?avi[fs]": PILLOW.of("AVIF"),
    rb"....ftyp(hei[cmsx]|hev[cx]|m[is]f1)": PILLOW.of("HEIF"),
    rb"BM.{12}[\x0c-\x7c]\0\0\0": PILLOW.of("BMP"),
    rb"P[1-6]\s+[#\d]": PILLOW.of("PPM"),
}
NO_IMAGE = "not a TIFF, JPEG, JPEG 2000, PNG, WebP, GIF, HEIC, AVIF, BMP or PNM image"
UNSUPPORTED = {
    rb"II\*\0....CR|IIR[OS]|MMOR|IIU\0|FUJIFILM|....ftypcrx |(II\*\0....)?IIII.waR": CAMERA_RAW,
    rb"\xff\x0a|\0\0\0\x0cJXL ": "a JPEG XL image",
    rb"8BPS": "a Photoshop file",
    rb"AT&TFORM": "a DjVu file",
}
ANY_FORMAT = b"|".join([ZIP, *WITH_PAGES, *WITHOUT_PAGES, *UNSUPPORTED])

# Their messages name no file, and whatever stops a decoder comes back as `UnreadableImage`.
for _library in ("pyvips", "tifffile", "imagecodecs", "pypdfium2"):
    logging.getLogger(_library).setLevel(logging.CRITICAL + 1)


def read_image(location: str, side: int = WORKING_SIDE) -> Image.Image:
    """Read any `Location`, reduced to at most `side` pixels, with transparency as white."""
    place = Location.parse(location)
    with _decoder(place.path, place.page or 1) as decoder:
        image = decoder.read(side, _within(Box(*place.box), decoder.size()) if place.box else None)
    return image.rotate(-place.rotation, expand=True) if place.rotation else image


def read_or_stop(location: str, side: int = WORKING_SIDE) -> Image.Image:
    """`read_image`, with an error that names the file."""
    try:
        return read_image(location, side)
    except UnreadableImage as error:
        raise ZiceError(f"{location}: {error}.") from error


def image_size(location: str) -> Size:
    """The whole scan's own pixels, as it stands after its orientation tag. None is decoded."""
    with _decoder(*split_page(location)) as decoder:
        return decoder.size()


def page_text(location: str) -> list[Line]:
    """The text that a PDF holds for the whole page, in its own pixels. Other files hold none."""
    path, page = split_page(location)
    with explained():
        return pdf_lines(path, page) if re.match(PDF, _start(path)) else []


def holds_only_text(location: str) -> bool:
    """Whether a PDF's page is typeset text with no picture, which is told without rendering it."""
    path, page = split_page(location)
    with explained():
        return bool(re.match(PDF, _start(path))) and is_text_page(path, page)


def is_book(path: Path) -> bool:
    """Whether a file is a PDF or a ZIP, whose pages are always named with `#page=N`."""
    try:
        with explained():
            return bool(re.match(BOOK, _start(path)))
    except UnreadableImage:
        return False  # reading it gives the reason


def page_labels(book: Path) -> list[str]:
    """For each page of a book, its number as printed or its name in the ZIP, or else nothing."""
    with explained():
        return printed_numbers(book) if re.match(PDF, _start(book)) else member_names(book)


def page_numbers(path: Path) -> list[int]:
    """The pages of a TIFF that are pictures of their own. Any other file counts as one."""
    try:
        with explained():
            return picture_numbers(path) if re.match(TIFF, _start(path)) else [1]
    except UnreadableImage:
        return [1]  # reading it gives the reason


@contextmanager
def _decoder(path: Path, page: int) -> Iterator[Decoder]:
    with explained():
        if not re.match(ZIP, start := _start(path)):
            yield _choose(path, page, start)
            return
        with extracted(path, page) as image:
            if re.match(BOOK, start := _start(image)):
                raise UnreadableImage(NO_IMAGE)
            yield _choose(image, 1, start)


def _choose(path: Path, page: int, start: bytes) -> Decoder:
    for signature, decoder in WITH_PAGES.items():
        if re.match(signature, start):
            return decoder.of(path, page)
    for signature, decoder in WITHOUT_PAGES.items():
        if re.match(signature, start, re.DOTALL):
            if page > 1:
                raise no_page(page)
            return decoder.of(path)
    raise UnreadableImage(NO_IMAGE)


def _within(box: Box, size: Size) -> Box:
    width, height = min(box.right, size[0]) - box.x, min(box.bottom, size[1]) - box.y
    if min(width, height) < 1:
        raise UnreadableImage(
            f"the region {box} is not on the scan of {size[0]} x {size[1]} pixels"
        )
    return Box(box.x, box.y, width, height)


def _start(path: Path) -> bytes:
    """The first bytes of a file, unless they or its size rule it out."""
    size = path.stat().st_size
    if not path.is_file():
        raise UnreadableImage("not a file, or a folder that may not be opened")
    if size == 0:
        raise UnreadableImage("the file is empty")
    with path.open("rb") as file:
        head = file.read(1024)
    start = head[:32]
    # Viewers accept a PDF after other bytes, such as a mail's or a server's headers.
    if (late := re.search(PDF, head)) and not re.match(ANY_FORMAT, start, re.DOTALL):
        start = late[0]
    limit = MAX_BOOK_BYTES if re.match(BOOK, start) else MAX_IMAGE_BYTES
    if size > limit:
        raise UnreadableImage(f"the file is larger than the limit of {limit >> 30} GB")
    for signature, what in UNSUPPORTED.items():
        if re.match(signature, start, re.DOTALL):
            raise unsupported(what)
    return start
