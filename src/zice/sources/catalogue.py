"""List a collection: a table of files or addresses, or a folder whose names hold the species."""

import os
import posixpath
import re
import unicodedata
from itertools import pairwise
from pathlib import Path

import pandas as pd

from zice.config.data import Collection
from zice.errors import ZiceError
from zice.sources.scans import printable, split_page, walk
from zice.storage.tables import read_table

TEXT_COLUMNS = ["file", "name", "source", "credit", "licence", "date", "shelf_mark", "url", "path"]
"""`file` is what the user calls the image; `path` is where it lies, or null if only at `url`."""


def plain_path(file: str) -> str:
    """One spelling of a path, whether it was typed on Windows, on macOS or with `./`."""
    return posixpath.normpath(unicodedata.normalize("NFC", file.replace("\\", "/")))


def as_catalogue(table: pd.DataFrame, reviewed: bool = False) -> pd.DataFrame:
    """Give a listing the catalogue's columns.

    `readings` holds the texts that may be the name: more than one only for files in folders.
    """
    catalogue = table.reindex(columns=TEXT_COLUMNS).astype("str").reset_index(drop=True)
    catalogue["name"] = catalogue["name"].fillna("")
    readings = table["readings"] if "readings" in table else ([n] for n in catalogue["name"])
    return catalogue.assign(readings=pd.Series(list(readings), dtype=object), reviewed=reviewed)


def read_collection(collection: Collection, named: bool = True) -> pd.DataFrame:
    if collection.path is None:
        return as_catalogue(pd.DataFrame())
    if collection.path.is_dir():
        return as_catalogue(_list_folder(collection.path))
    required = [["file", "url"], ["name"]] if named else [["file", "url"]]
    table = read_table(collection.path, *required)
    return as_catalogue(locate(table, collection.path, collection.root or collection.path.parent))


def local_files(collection: Collection, named: bool) -> list[Path]:
    """The inputs of a catalogue: a folder, or tables and the files that they name."""
    parts = [part for part in collection.parts if part.path]
    tables = [read_collection(part, named) for part in parts if part.path and part.path.is_file()]
    named_files = [split_page(path)[0] for table in tables for path in table["path"].dropna()]
    return [*(part.path for part in parts if part.path), *named_files]


def locate(table: pd.DataFrame, origin: Path, root: Path) -> pd.DataFrame:
    table = table.reindex(columns=TEXT_COLUMNS).astype("str")
    if (unplaced := table["file"].isna() & table["url"].isna()).any():
        raise ZiceError(f"{origin}: `{table['name'][unplaced].iloc[0]}` has no `file` or `url`.")
    paths = [_find(root, file, url) for file, url in zip(table["file"], table["url"], strict=True)]
    return table.assign(path=paths, file=table["file"].fillna(table["url"]))


def _find(root: Path, file: str, url: str) -> str | None:
    if pd.isna(file):
        return None
    # Windows writes backslashes, and macOS stores accents in another form than it types them.
    plain = plain_path(file)
    for spelling in (file, plain, unicodedata.normalize("NFD", plain)):
        if os.path.isfile(split_page(path := os.path.join(root, spelling))[0]):  # noqa: PTH113, PTH118
            return path
    return str(root / file) if pd.isna(url) else None


def _list_folder(folder: Path) -> pd.DataFrame:
    rows = []
    for path in walk(folder):
        relative = Path(printable(path.relative_to(folder)))
        readings = _readings(relative)
        rows.append((relative.as_posix(), printable(path), readings[0], readings))
    return pd.DataFrame(rows, columns=["file", "path", "name", "readings"])


def _readings(file: Path) -> list[str]:
    """The file's name, each folder's from the nearest, and `Genus/epithet` read across them.

    Last come the same names uncut, since what follows a number may matter: `Coccinella 7-punctata`.
    """
    names, uncut = zip(*map(_as_name, (file.stem, *reversed(file.parts[:-1]))), strict=True)
    across = [f"{outer} {inner}".strip() for inner, outer in pairwise(names[:3])]
    return list(dict.fromkeys(filter(None, [*names, *across, *uncut]))) or [file.stem]


def _as_name(text: str) -> tuple[str, str]:
    """A file name without counters, dates and separators; and with any words that follow them."""
    pieces = [
        piece.replace("_", " ") if re.search(r"[ _]", piece) else piece.replace("-", " ")
        for piece in re.split(r"[ _]-[ _]", text)
    ]
    for position, piece in enumerate(pieces):
        spaced = re.sub(r"^\S*\d\S*\s+(?=\D)", "", piece)
        if name := re.sub(r"[\s(,-]*\d.*", "", spaced).strip():
            uncut = " - ".join([spaced.strip(), *pieces[position + 1 :]])
            return name, uncut if re.search(r"[^\W\d]|\?", uncut[len(name) :]) else name
    return "", ""
