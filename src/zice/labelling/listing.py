"""List the scans that the user gives: files, folders, books, addresses and catalogues."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from zice.config.live import Http, NetworkSettings
from zice.dataset.books import with_book_pages
from zice.dataset.downloads import with_downloads, with_images
from zice.errors import ZiceError
from zice.images.pages import with_all_pages
from zice.labelling.scans import Scan
from zice.sources.catalogue import OTHERS, RECORD_COLUMNS, as_catalogue, read_catalogue
from zice.sources.scans import Location, is_address, printable, walk
from zice.storage.roles import checked_roles
from zice.storage.tables import TABLE_SUFFIXES, NoHeader

PathLike = str | os.PathLike[str]

# Someone waits at the terminal, so a dead address is given up after a quarter of a minute.
ATTEMPTS = 4
LABEL_TABLE_COLUMNS = {"position", "safe_taxon"}
REGION = "a region is not labelled on its own; list the whole page"


def list_scans(
    given: PathLike | Iterable[PathLike],
    cache: Path,
    skip: Iterable[Path] = (),
    columns: Mapping[str, str] | None = None,
    network: NetworkSettings | None = None,
) -> tuple[list[Scan], list[str]]:
    """The scans, fetched but not yet read, and the columns that their records may fill.

    `columns` gives the catalogues' header for each role. Files under `skip` are left out.
    """
    names = list(map(printable, [given] if isinstance(given, str | os.PathLike) else given))
    contact = os.environ.get("ZICE_CONTACT")
    network = network or NetworkSettings(cache=cache, contact=contact, http=Http(attempts=ATTEMPTS))
    tables, refused = _read_tables(names, columns or {})
    others = [name for name in names if name not in tables]
    found = _found(others, [_resolve(path) for path in skip], network, may_be_empty=bool(tables))
    found["problem"] = found["problem"].fillna(found["file"].map(refused).astype("str"))
    listed = _opened(pd.concat([found[:0], *tables.values()], ignore_index=True), network)
    places = set(map(_place, listed["file"]))
    found = found.loc[[_place(file) not in places for file in found["file"]]] if places else found
    table = pd.concat([listed, found], ignore_index=True)
    if table.empty:
        raise ZiceError(f"{names[0]} lists no scan.")
    return _scans(with_images(table, network))


def _read_tables(
    names: list[str], columns: Mapping[str, str]
) -> tuple[dict[str, pd.DataFrame], dict[str, str]]:
    """The catalogues, and why any other table is none."""
    try:
        roles = checked_roles(columns)
    except ValueError as error:
        raise ZiceError(f"`columns`: {error}.") from error
    tables, refused = {}, {}
    for name in names:
        path = Location(name).path
        if path.suffix.lower() in TABLE_SUFFIXES and path.is_file():
            try:
                tables[name] = _catalogue(path, roles)
            except NoHeader as error:
                # Among scans, as from `scans/*`, it is one more file that is no image.
                if len(names) == 1 or (roles and all(map(_is_table, names))):
                    raise
                refused[_spelt(name)] = str(error)
    return tables, refused


def _is_table(name: str) -> bool:
    return Path(name).suffix.lower() in TABLE_SUFFIXES


def _catalogue(path: Path, roles: Mapping[str, str]) -> pd.DataFrame:
    table = read_catalogue(path, path.parent, roles, named=False)
    if any(json.loads(cells).keys() >= LABEL_TABLE_COLUMNS for cells in table[OTHERS][:1]):
        raise NoHeader(f"{path} is a table of labels, not a catalogue.")
    absent = [file if is_address(file) else printable(path.parent / file) for file in table["file"]]
    files = table["path"].fillna(pd.Series(absent, table.index, "str")).map(_spelt).astype("str")
    return table.assign(file=files, path=files.where(table["path"].notna()))


def _spelt(name: str) -> str:
    """As in a folder's listing, so that a scan keeps its `file`, and `./a.jpg` is `a.jpg`."""
    return name if is_address(name) else str(Path(name))


def _found(
    names: list[str], skip: list[Path], network: NetworkSettings, may_be_empty: bool
) -> pd.DataFrame:
    """A row for each picture in files, in folders and at addresses."""
    files: dict[str, str] = {}
    for name in names:
        folder = Location(name).path
        for file in map(printable, walk(folder)) if folder.is_dir() else [_spelt(name)]:
            if not any(map(_resolve(Location.parse(file).path).is_relative_to, skip)):
                files.setdefault(str(Path(file).absolute()), file)
    exists = (is_address(f) or os.path.lexists(Location.parse(f).path) for f in files.values())
    if not may_be_empty and not any(exists):
        raise ZiceError(f"No file was found at {', '.join(names)}.")
    column = pd.Series(list(files.values()), dtype="str")
    remote = column.map(is_address).astype(bool)
    table = pd.DataFrame({"file": column, "path": column.mask(remote), "url": column.where(remote)})
    in_folders = set(column) - set(map(_spelt, names))
    return with_all_pages(_opened(as_catalogue(table), network, in_folders))


def _opened(
    table: pd.DataFrame, network: NetworkSettings, in_folders: Iterable[str] = ()
) -> pd.DataFrame:
    fetched = with_downloads(table, table["path"].isna(), network, "files")
    return with_book_pages(fetched, network, in_folders)


def _resolve(path: Path) -> Path:
    """Unlike `Path.resolve`, this accepts a link that leads in a circle."""
    return Path(os.path.realpath(path))


def _place(file: str) -> Location:
    place = Location.parse(file)
    return place._replace(file=str(_resolve(place.path)), page=place.page or 1)


def _scans(table: pd.DataFrame) -> tuple[list[Scan], list[str]]:
    """A scan that is listed twice must have one name. Its other cells are joined."""
    table = table.assign(name=table["name"].mask(table["name"] == ""))
    columns = dict.fromkeys(column for column in RECORD_COLUMNS if table[column].count())
    scans: dict[str, Scan] = {}
    cells: dict[tuple[str, str], dict[str, None]] = {}
    for row in table.astype(object).where(table.notna(), None).to_dict("records"):
        file, path, problem = row["file"], row["path"], row["problem"]
        problem = problem or (REGION if Location.parse(path).box else None)
        scans.setdefault(file, Scan(file=file, location=path or file, problem=problem))
        others = json.loads(row[OTHERS] or "{}")
        columns |= dict.fromkeys(others)
        for column, cell in ({key: row[key] for key in RECORD_COLUMNS} | others).items():
            if cell:
                cells.setdefault((file, column), {})[cell] = None
    for (file, column), values in cells.items():
        if column == "name" and len(values) > 1:
            raise ZiceError(f"The catalogue gives {file} more than one name. Keep one.")
        scans[file].record[column] = "; ".join(values)
    return list(scans.values()), list(columns)
