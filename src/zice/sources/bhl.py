"""Find the pages of the Biodiversity Heritage Library that mention a species, and fetch them."""

import json
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlencode
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv
from pydantic import BaseModel
from tqdm import tqdm

from zice.config.live import Bhl, Network
from zice.errors import ZiceError
from zice.sources.batch import fetch_all
from zice.sources.download import fetch_reply
from zice.sources.http import Client, FetchError
from zice.sources.large_files import GZIP, expect, fetch_large

BLOCK_BYTES = 16 << 20
# An item that only gathers separate articles has no text of its own.
VIRTUAL_ITEM = r"vi\d{6}v"


class Page(BaseModel):
    text: str  # empty where BHL withholds the page or has no text of it


def choose_pages(species: Mapping[str, str], settings: Bhl, network: Network) -> pd.DataFrame:
    """`species, page, item`: a fixed sample of the pages that bear each species' names.

    `species` maps names to species. The tables have up to 200 million rows, so they are streamed.
    """
    pages, items = _pages_in_languages(settings, network)
    names, meant = pa.array(list(species), pa.string()), np.array(list(species.values()), object)
    chosen = pd.DataFrame({"species": meant[:0], "page": pages[:0], "item": items[:0]})
    for batch in _read("pagename", ["NameConfirmed", "PageID"], settings, network):
        name = pc.index_in(batch["NameConfirmed"], names)
        page = batch["PageID"].filter(name.is_valid()).to_numpy()
        row = np.searchsorted(pages, page).clip(max=len(pages) - 1)
        found = pd.DataFrame({"species": meant[name.drop_null()], "page": page, "item": items[row]})
        chosen = pd.concat([chosen, found[pages[row] == page]]).drop_duplicates()
        # By a hash, which spreads the sample over books and ignores the table's order.
        chosen = chosen.iloc[pd.util.hash_array(chosen["page"].to_numpy()).argsort(kind="stable")]
        chosen = chosen.groupby("species").head(settings.pages_per_species)
    return chosen.sort_values(["page", "species"], ignore_index=True)


def fetch_pages(pages: pd.DataFrame, settings: Bhl, network: Network) -> dict[int, str]:
    """The text of those pages that have one."""
    asked = {
        _listing_url(item, page, settings): page
        for item, page in zip(pages["item"], pages["page"], strict=True)
    }
    found, _ = fetch_all(
        asked,
        lambda client, url: fetch_reply(client, url, Page, partial(_ask, client, url, settings)),
        network,
        "pages",
    )
    return {asked[url]: page.text for url, page in found.items() if page.text}


def _listing_url(item: int, page: int, settings: Bhl) -> str:
    prefix = settings.page_prefix.format(item=item, page=page)
    return f"{settings.url}/?{urlencode({'list-type': 2, 'max-keys': 1, 'prefix': prefix})}"


def _ask(client: Client, url: str, settings: Bhl) -> str:
    """A key ends in a sequence number that is not reliably the table's, so the bucket is asked."""
    try:
        listing = ElementTree.fromstring(client.read(url))
    except ElementTree.ParseError as error:
        raise FetchError("the bucket's listing is not XML") from error
    if not listing.tag.endswith("ListBucketResult"):
        raise FetchError("the reply is not a bucket's listing")
    key = listing.findtext("{*}Contents/{*}Key")
    text = client.read(f"{settings.url}/{quote(key)}") if key else b""
    return json.dumps({"text": text.decode("utf-8-sig", errors="replace")})


def _pages_in_languages(settings: Bhl, network: Network) -> tuple[np.ndarray, np.ndarray]:
    """The pages in ascending order, and the item of each."""

    def select(table: str, columns: list[str], condition: pc.Expression) -> pa.Table:
        batches = _read(table, columns, settings, network)
        parts = [pa.table(batch).filter(condition) for batch in batches]
        if not any(map(len, parts)):
            raise ZiceError(f"BHL's {table} table has no row in `bhl.languages`.")
        return pa.concat_tables(parts)

    in_languages = pc.utf8_upper(pc.field("LanguageCode")).isin(
        [language.upper() for language in settings.languages]
    )
    titles = select("title", ["TitleID", "LanguageCode"], in_languages)["TitleID"]
    is_real = ~pc.match_substring_regex(pc.field("BarCode"), f"^{VIRTUAL_ITEM}")
    items = select(
        "item", ["ItemID", "TitleID", "BarCode"], pc.field("TitleID").isin(titles) & is_real
    )["ItemID"]
    pages = select("page", ["PageID", "ItemID"], pc.field("ItemID").isin(items)).sort_by("PageID")
    return pages["PageID"].to_numpy(), pages["ItemID"].to_numpy()


def _read(
    table: str, columns: list[str], settings: Bhl, network: Network
) -> Iterator[pa.RecordBatch]:
    url = f"{settings.url}/data/{table}.txt.gz"
    path = fetch_large(url, network, expect(GZIP), "See `bhl.url`, or set `bhl.use: false`.")
    try:
        yield from tqdm(_batches(path, columns), f"Reading {table}", unit=" blocks", disable=None)
    except (pa.ArrowInvalid, pa.ArrowKeyError, OSError) as error:
        raise ZiceError(f"{url} is not a table with {' and '.join(columns)}: {error}") from error


def _batches(path: Path, columns: list[str]) -> Iterator[pa.RecordBatch]:
    types = {name: pa.int32() if name.endswith("ID") else pa.string() for name in columns}
    for batch in csv.open_csv(
        pa.input_stream(path, compression="gzip"),
        csv.ReadOptions(block_size=BLOCK_BYTES),
        # Titles hold bare quotation marks, and now and then a tab.
        csv.ParseOptions(delimiter="\t", quote_char=False, invalid_row_handler=lambda _: "skip"),
        csv.ConvertOptions(include_columns=columns, column_types=types, check_utf8=False),
    ):
        yield batch.drop_null()
