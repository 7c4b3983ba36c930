"""BHL's open data. Nothing of it is recorded: the fixtures follow its documented format."""

import gzip

import pytest
from loopback.network import quick_network
from loopback.server import Server
from loopback.services import bhl_files, bucket

from zice.config.live import Bhl
from zice.errors import ZiceError
from zice.net.failures import read_ledger
from zice.sources import bhl
from zice.sources.bhl import draw_pages, list_pages

SPECIES = {"Panthera leo": "Panthera leo", "Felis leo": "Panthera leo", "Pica pica": "Pica pica"}


def gather(files, folder, dead=(), **settings):
    with Server(lambda path, query: bucket(files, path[1:], query)) as server:
        settings, network = Bhl(url=server.url, **settings), quick_network(folder)
        for page in dead:
            server.fail(f"-{page:08d}-", "503", "503", "503")
        return draw_pages(list_pages(SPECIES, settings, network), settings, network), server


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
    pages, server = gather(files, tmp_path)
    assert pages.to_numpy().tolist() == [["Panthera leo", 1, 1, "The lion, or Löwe"]]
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


def test_pages_are_drawn_until_a_species_has_enough_or_none_is_left(tmp_path):
    pages = {n: (1, "Pica pica", "" if n % 10 else "text") for n in range(1, 61)}
    pages |= {n: (1, "Felis leo", "text" if n == 70 else "") for n in range(61, 80)}
    drawn, _ = gather(bhl_files(pages), tmp_path, pages_per_species=4)
    assert drawn["species"].value_counts().to_dict() == {"Pica pica": 4, "Panthera leo": 1}


def test_failures_of_every_draw_are_listed_once(tmp_path):
    files = bhl_files(dict.fromkeys(range(1, 4), (1, "Pica pica", "text")))
    gather(files, tmp_path, dead=[1, 2, 3], pages_per_species=1)
    ledger = read_ledger(quick_network(tmp_path).failures)
    assert [failure.runs for failure in ledger.failures.values()] == [1, 1, 1]


def test_a_wrong_prefix_does_not_draw_every_page(tmp_path, monkeypatch):
    monkeypatch.setattr(bhl, "MAX_PAGES_WITHOUT_TEXT", 20)
    files = bhl_files(dict.fromkeys(range(1, 100), (1, "Pica pica", "text")))
    drawn, server = gather(files, tmp_path, page_prefix="other/{page}")
    assert drawn.empty and len(server.asked("prefix")) == 20


def test_a_table_with_other_columns_is_named(tmp_path):
    files = bhl_files({1: (1, "Pica pica", "text")})
    files["data/pagename.txt.gz"] = gzip.compress(b"Name\tPageID\nPica pica\t1\n")
    with pytest.raises(ZiceError, match=r"pagename\.txt\.gz is not a table with NameConfirmed"):
        gather(files, tmp_path)


def test_a_language_without_books_is_named(tmp_path):
    with pytest.raises(ZiceError, match=r"bhl\.languages"):
        gather(bhl_files({1: (1, "Pica pica", "text")}), tmp_path, languages=["english"])
