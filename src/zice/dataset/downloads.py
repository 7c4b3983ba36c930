"""Find each catalogued image on disk, downloading those that have only an address."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from zice.config.live import NetworkSettings
from zice.images.reading import UnreadableImage, is_book, page_labels, read_image
from zice.sources.digests import image_digests
from zice.sources.iiif import UnreadableManifest, is_manifest, read_manifest
from zice.sources.scans import Location, printable

NO_PAGE = "the address is that of a book; name a page, as in ADDRESS#page=3"


def locate_images(table: pd.DataFrame, network: NetworkSettings) -> pd.DataFrame:
    """`path, problem, digest` for each row of a catalogue."""
    table = table.reindex(columns=["file", "path", "url", "problem"]).astype("str")
    found = with_images(table, network)[["path", "problem"]]
    paths = found["path"].dropna()
    # With the digests in it, this table changes whenever an image does.
    return found.assign(digest=pd.Series(image_digests(paths, network.cache), paths.index, "str"))


def with_images(table: pd.DataFrame, network: NetworkSettings) -> pd.DataFrame:
    """A catalogue in which each row has the `path` of one image, or else a `problem`."""
    wanted = table["path"].isna() & table["problem"].isna()
    table = with_downloads(table, wanted, network)
    # The row's name would otherwise go to a book's cover.
    books = [row for row, path in table["path"][wanted].dropna().items() if _is_whole_book(path)]
    table.loc[books, "problem"] = NO_PAGE
    table.loc[table["path"].isna() & table["problem"].isna(), "problem"] = "has no address"
    return table.assign(path=table["path"].where(table["problem"].isna()))


def with_downloads(
    table: pd.DataFrame, wanted: pd.Series, network: NetworkSettings, what: str = "images"
) -> pd.DataFrame:
    """Fill `path` or `problem` of the wanted rows that have a `url`. Pages share one download."""
    rows, table = table[wanted & table["url"].notna()], table.copy()
    if rows.empty:
        return table
    places = [Location.parse(url) for url in rows["url"]]
    paths, problems = _fetch((place.file for place in places), network, what)
    located = []
    for place, file in zip(places, rows["file"].fillna(""), strict=True):
        path = paths.get(place.file)
        # Beside the address of a whole book, the `file` may name the page.
        is_open = path and not place.page and (is_book(path) or is_manifest(path))
        part = Location.parse(file) if is_open and not place.box else place
        located.append(path and str(part._replace(file=printable(path))))
    table.loc[rows.index, "path"] = pd.Series(located, rows.index, "str")
    failed = [problems.get(place.file) for place in places]
    table.loc[rows.index, "problem"] = pd.Series(failed, rows.index, "str")
    return table


def _is_whole_book(location: str) -> bool:
    place = Location.parse(location)
    if is_manifest(place.path):
        return True
    return not place.page and is_book(place.path) and len(page_labels(place.path)) > 1


def _fetch(
    urls: Iterable[str], network: NetworkSettings, what: str
) -> tuple[dict[str, Path], dict[str, str]]:
    # Imported late: most collections are on disk, and need none of this.
    from zice.net.batch import fetch_all
    from zice.net.download import fetch_file
    from zice.net.http import FetchError

    def check(path: Path) -> None:
        try:
            if is_manifest(path):
                read_manifest(path)
            elif is_book(path):
                page_labels(path)
            else:
                read_image(str(path), side=32)
        except UnreadableManifest as error:
            raise FetchError(str(error), transient=False) from error
        except UnreadableImage as error:
            # A lack of memory says nothing of the file, which is inspected again when cropped.
            if not error.transient:
                raise FetchError(str(error), transient=not is_book(path)) from error

    paths, failed = fetch_all(
        urls, lambda client, url: fetch_file(client, url, check), network, what
    )
    return paths, {url: f"not downloaded: {failure.problem}" for url, failure in failed.items()}
