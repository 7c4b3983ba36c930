"""Tables of decisions, as the review page exports them."""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from zice.errors import ZiceError
from zice.sources.catalogue import as_catalogue, locate
from zice.sources.dates import iso_dates
from zice.storage.tables import read_table

DECISIONS_FORMAT = 1


def read_decisions(path: Path) -> pd.DataFrame:
    """The named rows of a table that the review page exported."""
    table = read_decided(path, "file")
    return as_catalogue(locate(table, path, path.parent), reviewed=True)


def latest_decisions(paths: Iterable[Path]) -> pd.DataFrame:
    """One row an image. A later table may correct an earlier one, and may lie in another folder."""
    decided = pd.concat(map(read_decisions, paths), ignore_index=True)
    places = decided["path"].map(os.path.realpath, na_action="ignore").astype("str")
    return decided[~places.fillna(decided["url"]).duplicated(keep="last")]


def read_decided(path: Path, key: str) -> pd.DataFrame:
    """The rows that have a name. A higher taxon's comes with its rank, which settles homonyms."""
    table = read_table(path, [key], ["name"]).dropna(subset="name")
    for version in table["format"].dropna().unique() if "format" in table else []:
        # A spreadsheet may save the number as `1.0` or `1,00`.
        number = pd.to_numeric(version.replace(",", "."), errors="coerce")
        if not number >= DECISIONS_FORMAT:
            raise ZiceError(f"{path}: `format` is `{version}`, and should be {DECISIONS_FORMAT}.")
        if number > DECISIONS_FORMAT:
            raise ZiceError(f"{path} comes from a newer release of ZICE. Upgrade to read it.")
    if "date" in table:
        table["date"] = iso_dates(table["date"], path)
    for column in {"rank", "decision"} & set(table):
        table[column] = table[column].str.lower()
    if "rank" in table:
        higher = (
            table["rank"].notna() & (table["rank"] != "species") & ~table["name"].str.contains(" ")
        )
        table["name"] = table["name"].mask(higher, table["rank"] + " " + table["name"])
    return table


def decided_files(paths: list[Path]) -> list[Path]:
    """The tables, and the files that they name."""
    from zice.sources.scans import split_page

    named = [path for table in map(read_decisions, paths) for path in table["path"].dropna()]
    return [*paths, *(split_page(path)[0] for path in named)]
