"""Give each page of a catalogue's books a row: PDFs, ZIPs of page images, and IIIF manifests."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import RootModel

from zice.config.data import Collection
from zice.config.live import NetworkSettings
from zice.dataset.downloads import with_downloads
from zice.images.decoding.problems import check_pages, no_page
from zice.images.pages import with_all_pages
from zice.images.reading import UnreadableImage, is_book, page_labels
from zice.sources.catalogue import OTHERS, as_catalogue, read_collection
from zice.sources.iiif import Canvas, UnreadableManifest, is_manifest, read_manifest
from zice.sources.iiif_images import Limits, Picture
from zice.sources.scans import Location, split_page

Row = dict[str, Any]  # without its empty cells

# Other addresses are taken for images, so that a catalogue is listed without fetching them all.
BOOK_ADDRESS = re.compile(r"(?i)\.(?:pdf|zip|json)(?:$|[?#])|manifest|/presentation/|#page=")
INHERITED = ["source", "credit", "licence", "date", "identifier", "shelf_mark"]


def list_collection(collection: Collection, named: bool, network: NetworkSettings) -> pd.DataFrame:
    """A catalogue of all its parts, with a row for each page. Books are fetched, but no images."""
    parts, in_folders = [], []
    for part in collection.parts:
        parts.append(read_collection(part, named))
        if part.path and part.path.is_dir():
            in_folders += parts[-1]["path"].tolist()
            parts[-1] = with_all_pages(parts[-1])
    table = pd.concat(parts, ignore_index=True)
    looks = (table["url"].fillna("") + "#" + table["file"]).map(BOOK_ADDRESS.search).notna()
    fetched = with_downloads(table, table["path"].isna() & looks, network, "books")
    paged = with_book_pages(fetched, network, in_folders)
    # The download stage finds these in the cache, or fetches them again if they are lost.
    cached = {split_page(path)[0] for path in fetched["path"][table["path"].isna()].dropna()}
    is_cached = [pd.notna(path) and split_page(path)[0] in cached for path in paged["path"]]
    return paged.assign(path=paged["path"].mask(pd.Series(is_cached, dtype=bool)))


def with_book_pages(
    catalogue: pd.DataFrame, network: NetworkSettings, in_folders: Iterable[str] = ()
) -> pd.DataFrame:
    """A row that names a whole book stands for each of its pages that has no row of its own.

    Its name cannot be that of every page, so it becomes `book_name`, unless there is one page.
    A manifest's pages get a `url` in place of a `path`. One that was only found
    in a folder describes the scans beside it, and is not opened.
    """
    places = {n: Location.parse(path) for n, path in enumerate(catalogue["path"]) if pd.notna(path)}
    paths, shut = {place.path for place in places.values()}, {Location(p).path for p in in_folders}
    books = {path for path in paths if is_book(path) or (path not in shut and is_manifest(path))}
    if not books:
        return catalogue
    rows = [_filled(row) for row in catalogue.to_dict("records")]
    by_book: dict[str, dict[int, Location]] = defaultdict(dict)
    for number, place in places.items():
        if place.path in books:
            by_book[os.path.realpath(place.path)][number] = place
    replaced: dict[int, list[Row]] = {}
    for book, listed in by_book.items():
        try:
            pages = _pages(Path(book), network)
        except (UnreadableImage, UnreadableManifest) as error:
            replaced |= {number: [rows[number] | {"problem": str(error)}] for number in listed}
        else:
            replaced.update(_paged(listed, rows, pages))
    table = pd.DataFrame([new for n, row in enumerate(rows) for new in replaced.get(n, [row])])
    return as_catalogue(table)


def _filled(row: dict[Any, Any]) -> Row:
    return {key: cell for key, cell in row.items() if isinstance(cell, list | str) and cell}


def _paged(
    listed: dict[int, Location], rows: list[Row], pages: list[Row]
) -> Iterator[tuple[int, list[Row]]]:
    """What takes the place of each row that names this book."""
    named = {n: place.page or 1 for n, place in listed.items() if place.page or place.box}
    wholes = {n: rows[n] for n in listed if n not in named}
    if len(pages) > 1:
        wholes = {n: _unnamed(row) for n, row in wholes.items()}
    for n, page in named.items():
        if page > len(pages):
            yield n, [rows[n] | {"problem": str(no_page(page))}]
        else:
            own = _inheriting(rows[n], next(iter(wholes.values()), {}))
            yield n, [_on_page(own, page, pages[page - 1])]
    left = sorted(set(range(1, len(pages) + 1)) - set(named.values()))
    for n, row in wholes.items():
        yield n, [_on_page(row, page, pages[page - 1]) for page in left]


def _unnamed(row: Row) -> Row:
    return row | {"name": "", "readings": [""], "book_name": row.get("name")}


def _inheriting(row: Row, book: Row) -> Row:
    others, shared = (json.loads(one.get(OTHERS, "{}")) for one in (row, book))
    others = {column: others.get(column) or shared.get(column) for column in others | shared}
    cells = {column: book[column] for column in [*INHERITED, "book_name"] if column in book}
    return cells | row | {OTHERS: json.dumps(others)}


def _on_page(row: Row, number: int, page: Row) -> Row:
    """The user's cells come before the book's, except for where the image is."""
    place = Location.parse(row["path"])._replace(page=number)
    file = str(place._replace(file=Location.parse(row["file"]).file))
    row = page | row | {"file": file, "path": str(place)}
    if "url" in page:
        return row | {"path": None, "url": str(place._replace(file=page["url"], page=None))}
    return row


def _pages(book: Path, network: NetworkSettings) -> list[Row]:
    if is_book(book):
        return [_filled({"page_label": label}) for label in page_labels(book)]
    canvases = read_manifest(book)
    check_pages(len(canvases))
    scaled = (c.picture for c in canvases if c.picture and c.picture.service)
    limits = _host_limits(next(scaled, None), network)
    return [_canvas_cells(canvas, limits) for canvas in canvases]


def _canvas_cells(canvas: Canvas, limits: Limits) -> Row:
    cells = {"source": canvas.source, "credit": canvas.credit, "licence": canvas.licence}
    if canvas.picture:
        return _filled(cells | {"page_label": canvas.label, "url": canvas.picture.url(limits)})
    return _filled(cells | {"page_label": canvas.label, "problem": "the canvas has no image"})


def _host_limits(picture: Picture | None, network: NetworkSettings) -> Limits:
    """Manifests seldom state a server's largest size, so one image's service is asked for it."""
    # Imported late: most collections are on disk.
    from zice.net.download import fetch_reply
    from zice.net.http import FetchError, connect

    if picture:
        url = f"{picture.service}/info.json"
        brief = network.model_copy(update={"http": network.http.model_copy(update={"attempts": 2})})
        with suppress(FetchError), connect(url, brief) as client:
            return Limits.of(fetch_reply(client, url, RootModel[dict[str, Any]]).root)
    return Limits()
