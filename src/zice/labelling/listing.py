"""List the scans that the user gives: files, folders and catalogues."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from zice.config.data import Collection
from zice.errors import ZiceError
from zice.images.reading import page_locations
from zice.labelling.scans import Scan
from zice.sources.catalogue import read_collection
from zice.sources.scans import printable, walk
from zice.storage.tables import TABLE_SUFFIXES, NoHeader, read_table

PathLike = str | os.PathLike[str]


def list_scans(
    given: PathLike | Iterable[PathLike],
    cache: Path,
    skip: Iterable[Path] = (),
    columns: Mapping[str, str] | None = None,
) -> tuple[list[Scan], list[str]]:
    """The scans, not yet read, and the columns that their records may fill."""
    locations, catalogue = find_captioned(given, skip)
    records = catalogue.to_dict("index")
    scans = [
        Scan(
            file=printable(location),
            location=location,
            record={k: v for k, v in records.get(location, {}).items() if pd.notna(v)},
        )
        for location in locations
    ]
    return scans, list(catalogue)


def find_scans(given: PathLike | Iterable[PathLike], skip: Iterable[Path] = ()) -> list[str]:
    """The location of each page of each file, in folders too, less whatever is under `skip`."""
    paths = [Path(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)]
    skipped = [_resolve(path) for path in skip]
    files = {
        file.absolute(): file
        for path in paths
        for file in (walk(path) if path.is_dir() else [path])
    }
    files = {k: f for k, f in files.items() if not any(map(_resolve(f).is_relative_to, skipped))}
    if not any(map(os.path.lexists, files)):
        raise ZiceError(f"No file was found at {', '.join(map(printable, paths))}.")
    return [location for file in files.values() for location in page_locations(file)]


def find_captioned(
    given: PathLike | Iterable[PathLike], skip: Iterable[Path] = ()
) -> tuple[list[str], pd.DataFrame]:
    """As `find_scans`, where a table stands for the scans that it lists; and those tables' rows."""
    paths = [Path(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)]
    tables = {}
    for path in paths:
        if path.suffix.lower() in TABLE_SUFFIXES and path.is_file():
            try:
                tables[path] = read_catalogue(path)
            except NoHeader:
                # Among scans, as from `scans/*`, it is one more file that is no image.
                if len(paths) == 1:
                    raise
    catalogue = joined_catalogues(tables.values())
    others = [path for path in paths if path not in tables]
    found = find_scans(others, skip) if others or not tables else []
    listed = {_resolve(Path(location)) for location in catalogue.index}
    locations = [*catalogue.index, *(f for f in found if _resolve(Path(f)) not in listed)]
    if not locations:
        raise ZiceError(f"{printable(paths[0])} lists no scan.")
    return locations, catalogue


def _resolve(path: Path) -> Path:
    """Unlike `Path.resolve`, this accepts a link that leads in a circle."""
    return Path(os.path.realpath(path))


def read_catalogue(path: Path) -> pd.DataFrame:
    """A table of `file` and `name`, indexed by each scan's location."""
    table = read_table(path, ["file"], ["name"])
    if table["file"].isna().any():
        raise ZiceError(f"{path}: `{table['name'][table['file'].isna()].iloc[0]}` has no `file`.")
    located = read_collection(Collection(path=path))["path"]
    missing = table["file"].map(lambda file: str(path.parent / file))
    # Spelt as in a folder's listing, so that a scan keeps its `file`, and `./a.jpg` is `a.jpg`.
    locations = [str(Path(location)) for location in located.fillna(missing)]
    return table.drop(columns="file").set_axis(locations)


def joined_catalogues(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """A row for each scan. One that is listed twice must have one name; other cells are joined."""
    table = pd.concat([pd.DataFrame({"name": []}, dtype="str"), *tables])
    names = table["name"].groupby(level=0).nunique()
    if len(twice := names.index[names > 1]):
        raise ZiceError(f"The catalogue gives {twice[0]} more than one name. Keep one.")
    joined = table.groupby(level=0, sort=False).first()
    for column in table:
        cells = table[column].dropna()
        differing = cells[cells.groupby(level=0).transform("nunique") > 1]
        for location, values in differing.groupby(level=0):
            joined.loc[[location], column] = "; ".join(values.unique())
    return joined
