"""List a collection: a table of files or addresses, or a folder whose names hold the species."""

import json
import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pandas as pd

from zice.config.data import Collection
from zice.errors import ZiceError
from zice.sources.scans import is_address, printable, split_page, walk
from zice.storage.tables import TABLE_SUFFIXES, NoHeader, read_table

RECORD_COLUMNS = [
    *("name", "identifier", "source", "credit", "licence", "date", "shelf_mark", "url"),
    *("book_name", "page_label"),
]
OTHERS = "other_columns"
"""A JSON object. In one cell, the user's own columns cannot be taken for any of ours."""
TEXT_COLUMNS = ["file", *RECORD_COLUMNS, OTHERS, "path", "problem"]
"""`file` is what the user calls the image; `path` is where it lies, or null if only at `url`."""
BOOK_SUFFIXES = {".pdf", ".zip", ".json", ".jsonld"}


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
        return as_catalogue(_list_files(walk(collection.path), collection.path))
    if collection.path.suffix.lower() in BOOK_SUFFIXES:
        return as_catalogue(_list_files([collection.path], collection.path.parent))
    root = collection.root or collection.path.parent
    return read_catalogue(collection.path, root, collection.columns, named)


def read_catalogue(path: Path, root: Path, roles: Mapping[str, str], named: bool) -> pd.DataFrame:
    """A table of the user's. `roles` gives the headers that are not plain from their wording."""
    required = [["file", "url"], ["name"]] if named else [["file", "url"]]
    table = read_table(path, *required, roles=roles)
    others = table.drop(columns=["file", *RECORD_COLUMNS], errors="ignore")
    rows = others.astype(object).where(others.notna(), None).to_numpy()
    cells = [json.dumps(dict(zip(others, row, strict=True)), ensure_ascii=False) for row in rows]
    return as_catalogue(locate(table, path, root).assign(**{OTHERS: cells}))


def local_files(collection: Collection, named: bool) -> list[Path]:
    """The inputs of a catalogue: a folder, or tables and the files that they name."""
    parts = [part for part in collection.parts if part.path]
    tables = [read_collection(part, named) for part in parts if part.path and part.path.is_file()]
    named_files = [split_page(path)[0] for table in tables for path in table["path"].dropna()]
    return [*(part.path for part in parts if part.path), *named_files]


def scan_files(scans: list[Path], roles: dict[str, str]) -> list[Path]:
    """What labelling these reads from disk: files and folders, and what their tables name."""
    files = [split_page(str(scan))[0] for scan in scans]
    for table in [f for f in files if f.suffix.lower() in TABLE_SUFFIXES and f.is_file()]:
        with suppress(NoHeader):  # labelling reports it
            files += local_files(Collection(path=table, columns=roles), named=False)
    return files


def locate(table: pd.DataFrame, origin: Path, root: Path) -> pd.DataFrame:
    table = table.reindex(columns=["file", *RECORD_COLUMNS]).astype("str")
    if (unplaced := table["file"].isna() & table["url"].isna()).any():
        first = table[unplaced].iloc[0].dropna()
        row = (
            f"`{first.iloc[0]}`" if len(first) else f"row {unplaced.argmax() + 1} under the header"
        )
        raise ZiceError(f"{origin}: {row} has no `file` or `url`.")
    remote = table["file"].fillna("").map(is_address).astype(bool)
    table["url"] = table["url"].mask(remote, table["file"])
    paths = [_find(root, file, url) for file, url in zip(table["file"], table["url"], strict=True)]
    return table.assign(path=paths, file=table["file"].fillna(table["url"]))


def _find(root: Path, file: str, url: str) -> str | None:
    if pd.isna(file) or is_address(file):
        return None
    # Windows writes backslashes, and macOS stores accents in another form than it types them.
    plain = plain_path(file)
    for spelling in (file, plain, unicodedata.normalize("NFD", plain)):
        if os.path.isfile(split_page(path := os.path.join(root, spelling))[0]):  # noqa: PTH113, PTH118
            return printable(path)
    return printable(root / file) if pd.isna(url) else None


def _list_files(files: Iterable[Path], folder: Path) -> pd.DataFrame:
    rows = []
    for path in files:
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
