"""Find the pages of the Biodiversity Heritage Library that mention a species, and fetch them."""

import itertools
import json
from collections.abc import Iterator, Mapping
from functools import partial
from urllib.parse import quote, urlencode
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv
from pydantic import BaseModel

from zice.config.live import Bhl, NetworkSettings
from zice.errors import ZiceError
from zice.net.batch import Batch
from zice.net.download import fetch_reply
from zice.net.file_checks import GZIP, expect
from zice.net.http import Client, FetchError
from zice.net.large_files import fetch_large
from zice.progress import progress

BLOCK_BYTES = 16 << 20
# With no text on this many pages, `bhl.page_prefix` is wrong and more draws would not help.
MAX_PAGES_WITHOUT_TEXT = 1000
# An item that only gathers separate articles has no text of its own.
VIRTUAL_ITEM = r"vi\d{6}v"


class Page(BaseModel):
    text: str  # empty where BHL withholds the page or has no text of it


def list_pages(species: Mapping[str, str], settings: Bhl, network: NetworkSettings) -> pd.DataFrame:
    """`species, page, item`: the pages that bear each species' names, in a fixed shuffled order.

    `species` maps names to species. The tables have up to 200 million rows, so they are streamed.
    """
    pages, items = _pages_in_languages(settings, network)
    names, meant = pa.array(list(species), pa.string()), pd.Categorical(list(species.values()))
    parts = [pd.DataFrame({"species": meant[:0], "page": pages[:0], "item": items[:0]})]
    for batch in _read("pagename", ["NameConfirmed", "PageID"], settings, network):
        name = pc.index_in(batch["NameConfirmed"], names)
        page = batch["PageID"].filter(name.is_valid()).to_numpy()
        row = np.searchsorted(pages, page).clip(max=len(pages) - 1)
        named = meant[name.drop_null().to_numpy()]
        found = pd.DataFrame({"species": named, "page": page, "item": items[row]})
        parts.append(found[pages[row] == page])
    listed = pd.concat(parts, ignore_index=True).drop_duplicates()
    # By a hash, which spreads the sample over books and ignores the table's order.
    return listed.iloc[pd.util.hash_array(listed["page"].to_numpy()).argsort()]


def draw_pages(listed: pd.DataFrame, settings: Bhl, network: NetworkSettings) -> pd.DataFrame:
    """Each species' first `pages_per_species` listed pages that have a text, with that `text`."""

    def fetch(client: Client, url: str) -> str:
        return fetch_reply(client, url, Page, partial(_ask, client, url, settings)).text

    batch = Batch(fetch, network, "pages")
    position = listed.groupby("species", observed=True).cumcount().to_numpy()
    species, _ = pd.factorize(listed["species"])
    available = np.bincount(species)
    depth = np.full_like(available, settings.pages_per_species)
    for draw in itertools.count():
        is_drawn = position < depth[species]
        drawn = listed[is_drawn]
        pages = zip(drawn["item"], drawn["page"], strict=True)
        urls = [_listing_url(item, page, settings) for item, page in pages]
        batch.fetch(urls)
        texts = np.array([batch.results.get(url, "") for url in urls], object)
        has_text = texts != ""
        found = np.bincount(species[is_drawn][has_text], minlength=len(available))
        lacking = (settings.pages_per_species - found).clip(min=0) * (depth < available)
        if not lacking.any() or (len(urls) >= MAX_PAGES_WITHOUT_TEXT and not has_text.any()):
            break
        # Ever more at a time, so that a species whose pages are mostly blank takes few draws.
        depth += lacking * 2**draw
    batch.report_failures()
    usable = drawn.assign(text=texts)[has_text].astype({"species": "str"})
    chosen = usable.groupby("species").head(settings.pages_per_species)
    return chosen.sort_values(["page", "species"], ignore_index=True)


def _listing_url(item: int, page: int, settings: Bhl) -> str:
    prefix = settings.page_prefix.format(item=item, page=page)
    return f"{settings.url}/?{urlencode({'list-type': 2, 'max-keys': 1, 'prefix': prefix})}"


def _ask(client: Client, url: str, settings: Bhl) -> str:
    """Look a page's text up in the bucket, since the table's sequence numbers are unreliable."""
    try:
        listing = ElementTree.fromstring(client.read(url))
    except ElementTree.ParseError as error:
        raise FetchError("the bucket's listing is not XML") from error
    if not listing.tag.endswith("ListBucketResult"):
        raise FetchError("the reply is not a bucket's listing")
    key = listing.findtext("{*}Contents/{*}Key")
    text = client.read(f"{settings.url}/{quote(key)}") if key else b""
    return json.dumps({"text": text.decode("utf-8-sig", errors="replace")})


def _pages_in_languages(settings: Bhl, network: NetworkSettings) -> tuple[np.ndarray, np.ndarray]:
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
    table: str, columns: list[str], settings: Bhl, network: NetworkSettings
) -> Iterator[pa.RecordBatch]:
    url = f"{settings.url}/data/{table}.txt.gz"
    path = fetch_large(url, network, expect(GZIP), "See `bhl.url`, or set `bhl.use: false`.")
    types = {name: pa.int32() if name.endswith("ID") else pa.string() for name in columns}
    # Titles hold bare quotation marks, and now and then a tab.
    layout = csv.ParseOptions(
        delimiter="\t", quote_char=False, invalid_row_handler=lambda _: "skip"
    )
    try:
        batches = csv.open_csv(
            pa.input_stream(path, compression="gzip"),
            csv.ReadOptions(block_size=BLOCK_BYTES),
            layout,
            csv.ConvertOptions(include_columns=columns, column_types=types, check_utf8=False),
        )
        for batch in progress(batches, f"Reading {table}", unit="blocks"):
            yield batch.drop_null()
    except (pa.ArrowInvalid, pa.ArrowKeyError, OSError) as error:
        raise ZiceError(f"{url} is not a table with {' and '.join(columns)}: {error}") from error
