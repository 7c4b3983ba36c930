"""The further pages of the TIFFs in a catalogue."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from zice.images.reading import page_numbers
from zice.sources.scans import Location, page_location


def with_all_pages(catalogue: pd.DataFrame) -> pd.DataFrame:
    """Repeat the row of each file for every picture in it, with the page in `file` and `path`."""
    places = [Location.parse(path) if pd.notna(path) else None for path in catalogue["path"]]
    pages = [page_numbers(p.path) if p and not (p.page or p.box) else [1] for p in places]
    rows = catalogue.assign(page=pages).explode("page", ignore_index=True)
    for column in ("file", "path"):
        rows[column] = pd.Series(
            map(page_location, rows[column], rows["page"], strict=True), dtype="str"
        )
    return rows.drop(columns="page")


def unlisted_pages(locations: Iterable[str]) -> dict[Path, list[int]]:
    """The pictures that no location names, in files that some location names without a page."""
    listed, whole = defaultdict(set), []
    for location in locations:
        place = Location.parse(location)
        listed[place.path].add(place.page or 1)
        if not (place.page or place.box):
            whole.append(place.path)
    left = {path: [n for n in page_numbers(path) if n not in listed[path]] for path in whole}
    return {path: pages for path, pages in left.items() if pages}
