"""BHL's open data. Nothing of it is recorded: the fixtures follow its documented format."""

import gzip

import pytest
from loopback.network import quick_network
from loopback.server import Server
from loopback.services import bhl_files, bucket

from zice.config.live import Bhl
from zice.errors import ZiceError
from zice.sources import bhl
from zice.sources.bhl import choose_pages, fetch_pages

SPECIES = {"Panthera leo": "Panthera leo", "Felis leo": "Panthera leo", "Pica pica": "Pica pica"}


def gather(files, folder, **settings):
    with Server(lambda path, query: bucket(files, path[1:], query)) as server:
        settings, network = Bhl(url=server.url, **settings), quick_network(folder)
        pages = choose_pages(SPECIES, settings, network)
        return pages, fetch_pages(pages, settings, network), server


def test_only_english_pages_with_a_wanted_name_are_fetched(tmp_path):
    files = bhl_files(
        {
            1: (1, "Felis leo", "The lion, or Löwe"),
            2: (1, "Corvus corax", "Another species"),
            3: (2, "Pica pica", "Another language"),
            4: (3, "Pica pica", "An item without text"),
            5: (1, "Pica pica", ""),
        }
    )
    pages, texts, server = gather(files, tmp_path)
    assert pages[["species", "page"]].to_numpy().tolist() == [["Panthera leo", 1], ["Pica pica", 5]]
    assert texts == {1: "The lion, or Löwe"}
    assert len(server.asked("/ocr/")) == 1


def test_the_sample_does_not_depend_on_order_or_blocks(tmp_path, monkeypatch):
    pages = {n: (1, list(SPECIES)[n % 3], "text") for n in range(1, 100)}
    whole, *_ = gather(bhl_files(pages), tmp_path / "a", pages_per_species=4)
    monkeypatch.setattr(bhl, "BLOCK_BYTES", 200)
    parts, *_ = gather(
        bhl_files(dict(reversed(pages.items()))), tmp_path / "b", pages_per_species=4
    )
    assert whole.equals(parts)
    assert list(whole["species"].value_counts()) == [4, 4]


def test_a_table_with_other_columns_is_named(tmp_path):
    files = bhl_files({1: (1, "Pica pica", "text")})
    files["data/pagename.txt.gz"] = gzip.compress(b"Name\tPageID\nPica pica\t1\n")
    with pytest.raises(ZiceError, match=r"pagename\.txt\.gz is not a table with NameConfirmed"):
        gather(files, tmp_path)


def test_a_language_without_books_is_named(tmp_path):
    with pytest.raises(ZiceError, match=r"bhl\.languages"):
        gather(bhl_files({1: (1, "Pica pica", "text")}), tmp_path, languages=["english"])
