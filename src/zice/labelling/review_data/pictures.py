"""The review page's copies of scans and figures.

Each is a file of its own in the cache, named after what it shows. So a page is rebuilt by copying,
and memory does not grow with the number of scans.
"""

import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path

from PIL import Image

from zice.images.reading import read_image
from zice.images.views import PREPROCESSING_VERSION
from zice.labelling.scans import Figure, Scan
from zice.labelling.thumbnails import jpeg_of
from zice.sources.scans import region_location
from zice.storage.atomic import atomic
from zice.storage.cache import cache_key

SCAN_SIDE = 2800  # six-point type on a folio sheet is then ten pixels high
TEXT_SIDE = 1200  # for a scan without figures, of which a book has hundreds
FIGURE_SIDE = 1200
TILE_SIDE = 320


def scan_name(scan: Scan) -> str:
    return cache_key([PREPROCESSING_VERSION, scan.digest, _side(scan)])


def tile_name(scan: Scan, figure: Figure | None) -> str:
    """A small upright picture of a figure, or of a scan that has none."""
    place = [figure.box, figure.rotation] if figure else None
    return cache_key([scan_name(scan), place, TILE_SIDE])


def cut_name(scan: Scan, figure: Figure) -> str | None:
    """A figure's own picture, if the copy of its scan is too coarse to show it."""
    scale = _side(scan) / max(scan.size)
    if scale >= 1 or scale * max(figure.box.width, figure.box.height) >= FIGURE_SIDE:
        return None
    return cache_key([scan_name(scan), figure.box, FIGURE_SIDE])


def copy_pictures(scan: Scan, cache_folder: Path, folder: Path) -> None:
    """Write all pictures of a scan. It is read only if the cache lacks one."""

    @cache
    def whole() -> Image.Image:
        return read_image(scan.location, _side(scan))

    def copy(name: str, draw: Callable[[], Image.Image]) -> None:
        stored = cache_folder / "review" / name[:2] / f"{name}.jpg"
        if not (stored.is_file() and stored.stat().st_size):
            with atomic(stored) as scratch:
                scratch.write_bytes(jpeg_of(draw()))
        shutil.copyfile(stored, folder / stored.name)

    def copy_figure(figure: Figure) -> None:
        name = cut_name(scan, figure)

        @cache
        def cut() -> Image.Image:
            if name:
                return read_image(region_location(scan.location, figure.box), FIGURE_SIDE)
            return whole().crop(figure.box.scaled(scan.size, whole().size).edges)

        if name:
            copy(name, cut)
        copy(tile_name(scan, figure), lambda: _tile(cut(), figure.rotation))

    copy(scan_name(scan), whole)
    for figure in scan.figures:
        copy_figure(figure)
    if not scan.figures:
        copy(tile_name(scan, None), lambda: _tile(whole(), 0))


def _side(scan: Scan) -> int:
    return SCAN_SIDE if scan.figures else TEXT_SIDE


def _tile(image: Image.Image, rotation: int) -> Image.Image:
    tile = image.copy()
    tile.thumbnail((TILE_SIDE, TILE_SIDE))
    return tile.rotate(-rotation, expand=True)
