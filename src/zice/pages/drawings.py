"""The drawing on each of a collection's plates, which has one name and so counts as one figure."""

import json
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from zice.errors import ZiceError
from zice.images.boxes import Box
from zice.images.drawing import Drawing
from zice.images.reading import UnreadableImage
from zice.pages.layout import LAYOUT_VERSION, find_layout
from zice.pages.page import Page
from zice.pages.text import large_print
from zice.pages.turning import rotation_by_print
from zice.parallel import thread_map
from zice.progress import progress
from zice.sources.scans import Location
from zice.storage.cache import cached

COLUMNS = ["digest", "width", "height", "box", "rotation", "text"]


def find_drawings(
    images: pd.DataFrame, cache: Path, photographs: bool = False
) -> dict[str, Drawing]:
    """By digest, for a table of `path` and `digest`. A photograph only loses its text."""
    paths = dict(zip(images["digest"], images["path"], strict=True))

    def find(digest: str) -> bytes:
        try:
            page, is_cut = Page(paths[digest]), bool(Location.parse(paths[digest]).box)
            drawing = _photograph(page) if photographs else find_drawing(page, is_cut)
            return json.dumps(drawing).encode()
        except UnreadableImage as error:
            raise ZiceError(f"{paths[digest]}: {error}.") from error
        except Exception as error:
            raise ZiceError(f"{paths[digest]}: its drawing was not found ({error!r}).") from error

    def find_all(digests: list[str]) -> Iterable[bytes]:
        return progress(thread_map(find, digests), "Finding drawings", len(digests), "images")

    folder = cache / "drawings" / f"{LAYOUT_VERSION}{'-photographs' * photographs}"
    return {d: _drawing(*json.loads(value)) for d, value in cached(folder, paths, find_all).items()}


def find_drawing(page: Page, is_cut: bool = False) -> Drawing:
    """A region that a person has cut out and turned only loses its text."""
    layout = find_layout(page)
    if is_cut:
        return Drawing(page.size, Box(0, 0, *page.size), 0, layout.text)
    box = layout.shown_box(layout.together(layout.shapes)) if layout.shapes else layout.paper.box
    text = [line for line in layout.text if line.shared_with(box)]
    return Drawing(page.size, box, rotation_by_print(layout.words), text)


def drawings_table(drawings: dict[str, Drawing]) -> pd.DataFrame:
    rows = [(d, *one.size, one.box, one.rotation, one.text) for d, one in sorted(drawings.items())]
    return pd.DataFrame(rows, columns=COLUMNS)


def load_drawings(path: Path) -> dict[str, Drawing]:
    rows = pd.read_parquet(path, columns=COLUMNS).itertuples(index=False)
    return {digest: _drawing((width, height), *rest) for digest, width, height, *rest in rows}


def _photograph(page: Page) -> Drawing:
    whole = Box(0, 0, *page.size)
    words, prose = large_print(page, whole)
    return Drawing(page.size, whole, 0, [line.box for line in words] + prose)


def _drawing(
    size: Iterable[int], box: Iterable[int], rotation: int, text: Iterable[Iterable[int]]
) -> Drawing:
    width, height = map(int, size)
    lines = [Box(*map(int, line)) for line in text]
    return Drawing((width, height), Box(*map(int, box)), int(rotation), lines)
