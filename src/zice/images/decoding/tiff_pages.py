"""Which pages of a TIFF are pictures of their own, and which are thumbnails or pyramid levels."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from tifffile import PHOTOMETRIC, TiffFile, TiffPage

from zice.images.boxes import Box, Size
from zice.images.decoding.problems import CAMERA_RAW, DAMAGED, UnreadableImage, no_page, unsupported
from zice.images.decoding.tiff import page_size, read_page

MAX_COPY_SCALE = 0.75
MIN_AGREEMENT = 0.995
SKETCH_SIDE = 32


def read_tiff(path: Path, number: int, side: int, box: Box | None) -> Image.Image:
    with _opened(path) as tiff:
        page = _picture(path, tiff, number)
        if number == 1 and box is None:
            page = _pyramid_level(page, _pages(tiff)[0], side)
        return read_page(path, page, side, box)


def tiff_size(path: Path, number: int) -> Size:
    with _opened(path) as tiff:
        return page_size(_picture(path, tiff, number))


def picture_numbers(path: Path) -> list[int]:
    """Pages that were lost with the end of the file count as one, which reads as damaged."""
    with _opened(path) as tiff:
        pages, is_cut_off = _pages(tiff)
        numbers = [number for number, _ in _pictures(path, pages)]
        return [1, *numbers[1:], *([len(pages) + 1] if is_cut_off else [])]


@contextmanager
def _opened(path: Path) -> Iterator[TiffFile]:
    with path.open("rb") as file, TiffFile(file) as tiff:
        first = tiff.pages.first
        if first.is_dng or _full(first).photometric in (PHOTOMETRIC.CFA, PHOTOMETRIC.LINEAR_RAW):
            raise unsupported(CAMERA_RAW)
        yield tiff


def _picture(path: Path, tiff: TiffFile, number: int) -> TiffPage:
    """Page 1 is the first picture, even where its thumbnail stands before it."""
    if number == 1:
        return next(_pictures(path, _pages(tiff)[0]))[1]
    try:
        return _full(tiff.pages[number - 1].aspage())
    except IndexError:
        raise (UnreadableImage(DAMAGED) if _pages(tiff)[1] else no_page(number)) from None


def _pages(tiff: TiffFile) -> tuple[list[TiffPage], bool]:
    """Up to any page that is damaged or leads in a circle, and whether pages were lost."""
    pages: dict[int, TiffPage] = {}
    with suppress(ValueError, IndexError):
        for page in tiff.pages:
            if page.offset in pages:
                break
            pages[page.offset] = page.aspage()
    # tifffile passes over a pointer that leads nowhere, so the last one is read here.
    file, layout, last = tiff.filehandle, tiff.tiff, next(reversed(pages))
    file.seek(last)
    (tags,) = struct.unpack(layout.tagnoformat, file.read(layout.tagnosize))
    file.seek(last + layout.tagnosize + tags * layout.tagsize)
    pointer = file.read(layout.offsetsize).ljust(layout.offsetsize, b"\0")
    (following,) = struct.unpack(layout.offsetformat, pointer)
    return [_full(page) for page in pages.values()], following != 0 and following not in pages


def _nested(page: TiffPage) -> list[TiffPage]:
    with suppress(ValueError, IndexError):  # a damaged preview does not spoil its page
        return [nested.aspage() for nested in page.pages or []]
    return []


def _full(page: TiffPage) -> TiffPage:
    """A thumbnail may hold its picture in a nested directory."""
    return max([page, *_nested(page)], key=lambda one: one.imagewidth)


def _pictures(path: Path, pages: list[TiffPage]) -> Iterator[tuple[int, TiffPage]]:
    """With their numbers. Pixels are read only where tags and sizes leave a doubt."""
    sizes = np.array([(page.imagewidth, page.imagelength) for page in pages], float)
    # Some scanners mark every page as reduced.
    trust_tags = not all(page.is_reduced or page.is_mask for page in pages)

    @cache
    def sketch(index: int) -> np.ndarray:
        try:
            image = read_page(path, pages[index], 8 * SKETCH_SIDE).convert("L")
        except UnreadableImage:  # like no other page, so it is listed with its problem
            return np.full((SKETCH_SIDE, SKETCH_SIDE), np.nan, np.float32)
        return np.asarray(image.resize((SKETCH_SIDE,) * 2, Image.Resampling.BILINEAR), np.float32)

    @cache
    def tolerance(index: int) -> np.ndarray:
        """Filters differ at edges, so it follows the contrast around each point."""
        around = sliding_window_view(np.pad(sketch(index), 1, "edge"), (3, 3))
        return 6 + 0.3 * np.ptp(around, axis=(2, 3))

    def look_alike(copy: int, original: int) -> bool:
        agreed = abs(sketch(copy) - sketch(original)) <= tolerance(original)
        return bool(np.count_nonzero(agreed) >= MIN_AGREEMENT * agreed.size)

    for index, page in enumerate(pages):
        if trust_tags and (page.is_reduced or page.is_mask):
            continue
        larger = np.flatnonzero(_could_reduce(sizes, sizes[index]))
        larger = larger[np.argsort(abs(larger - index))]  # a copy mostly stands by its original
        originals = (n for n in larger.tolist() if not (trust_tags and pages[n].is_reduced))
        if not any(look_alike(index, n) for n in originals):
            yield index + 1, page


def _could_reduce(sizes: np.ndarray, small: np.ndarray) -> np.ndarray:
    """Which of (n, 2) sizes are much larger than `small`, and of its shape."""
    scale = small.max() / sizes.max(axis=1).clip(1)
    return (scale <= MAX_COPY_SCALE) & (abs(sizes * scale[:, None] - small).max(axis=1) <= 2)


def _pyramid_level(page: TiffPage, pages: list[TiffPage], side: int) -> TiffPage:
    """The smallest level that is large enough, where tags leave no doubt whose level it is."""
    others = [other for other in pages if other.offset != page.offset]
    candidates = _nested(page) + (others if all(other.is_reduced for other in others) else [])
    size = np.array([[page.imagewidth, page.imagelength]])
    levels = [
        level
        for level in candidates
        if level.is_reduced
        and level.is_tiled
        and not level.is_mask
        and max(level.imagewidth, level.imagelength) >= side
        and _could_reduce(size, np.array([level.imagewidth, level.imagelength]))[0]
    ]
    return min(levels, key=lambda level: level.imagewidth, default=page)
