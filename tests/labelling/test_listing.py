"""Books, addresses and catalogues, as `zice label` and the workflow list them."""

import json
from pathlib import Path

import pandas as pd
import pytest
from books import assert_shows, encoded, image_3, manifest_3, picture, scanned, write_pdf, write_zip
from loopback.network import quick_network
from loopback.server import Server

from zice.cli.results_folder import claim
from zice.config.data import Collection
from zice.dataset.lost_downloads import lost_downloads
from zice.errors import ZiceError
from zice.images.reading import read_image
from zice.labelling.listing import list_scans
from zice.sources.scans import split_page
from zice.stages.dataset import catalogue, download
from zice.storage.ownership import making_file, making_folder, remove


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (shelf := Path("Aves")).mkdir()
    write_pdf(shelf / "book.pdf", [scanned(n) for n in range(3)])
    write_pdf(shelf / "Pica pica.pdf", [scanned(3)])
    write_zip(shelf / "book.zip", {f"p{n}.jpg": encoded(picture(n)) for n in (4, 5)})
    (shelf / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")


@pytest.fixture
def library():
    """A server whose images are at most 1,000 pixels wide, which only `info.json` tells."""

    def answer(path, _):
        match path.split("/")[1:]:
            case ["book"]:
                images = [image_3(f"{server.url}/{n}") for n in (6, 7)]
                about = {"label": {"en": ["Birds"]}, "rights": "https://example.org/cc0"}
                return manifest_3([*images, None], **about)
            case [_, "info.json"]:
                return {"maxWidth": 1000, "maxHeight": 2000}
            case [number, "full", "1000,", "0", "default.jpg"] | ["image", number]:
                return encoded(picture(int(number)))
            case ["book.pdf" | "download"]:
                return Path("Aves/book.pdf").read_bytes()

    with Server(answer) as server:
        yield server


def listed(*given, **options):
    network = quick_network(Path()).model_copy(update={"failures": None})
    return {scan.file: scan for scan in list_scans(given, Path(), network=network, **options)[0]}


def in_workflow(path):
    network = quick_network(Path())
    catalogue.run("illustrations", Collection(path=path), Path("c.parquet"), network=network)
    download.run(Path("c.parquet"), Path("f.parquet"), network)
    table, files = pd.read_parquet("c.parquet"), pd.read_parquet("f.parquet")
    return table.assign(**files).set_index("file")


def test_a_folders_books_are_expanded_and_a_damaged_one_is_one_row():
    Path("Aves/manifest.json").write_text(json.dumps(manifest_3([image_3("a"), image_3("b")])))
    scans = listed("Aves", "./Aves/book.pdf")
    assert [file.removeprefix("Aves/") for file in scans] == [
        *("Pica pica.pdf#page=1", "book.pdf#page=1", "book.pdf#page=2", "book.pdf#page=3"),
        *("book.zip#page=1", "book.zip#page=2", "broken.pdf", "manifest.json"),
    ]
    assert scans["Aves/broken.pdf"].problem == "the PDF is damaged or cut off"
    assert scans["Aves/book.zip#page=2"].record == {"page_label": "p5.jpg"}
    assert_shows(read_image(scans["Aves/book.pdf#page=3"].location), picture(2))
    assert listed("Aves/book.pdf#page=4")["Aves/book.pdf#page=4"].problem.endswith("no page 4")


def test_zices_own_pages_and_results_are_no_scans_unless_they_are_named():
    before = set(listed("Aves"))
    with making_folder(Path("Aves/review"), "label") as scratch:
        picture(1).save(scratch / "copy.jpg")
    with claim(Path("Aves/results/museum"), is_demo=False):
        picture(2).save("Aves/results/museum/figure.png")
    with making_file(table := Path("Aves/labels.csv"), "label"):
        table.write_text("file")
    assert set(listed("Aves", skip=[table])) == before
    assert set(listed("Aves/review")) == {"Aves/review/copy.jpg"}
    picture(3).save("Aves/review/mine.jpg")
    remove(Path("Aves/review"), "label")
    assert set(listed("Aves", skip=[table])) == before | {"Aves/review/mine.jpg"}


def test_a_books_row_stands_for_its_pages_but_its_name_is_not_theirs():
    Path("t.csv").write_text(
        "file,name,Rights,Shelf\nAves/book.pdf,Corvus corax,CC0,7\n"
        "Aves/book.pdf#page=2,Larus canus,,\nAves/Pica pica.pdf,Pica pica,,\n"
    )
    book = {"licence": "CC0", "shelf": "7", "book_name": "Corvus corax"}
    assert {file: scan.record for file, scan in listed("t.csv", "Aves/book.pdf").items()} == {
        "Aves/book.pdf#page=1": book,
        "Aves/book.pdf#page=2": book | {"name": "Larus canus"},
        "Aves/book.pdf#page=3": book,
        "Aves/Pica pica.pdf#page=1": {"name": "Pica pica"},
    }
    table = in_workflow("t.csv")
    assert table["name"].tolist() == ["", "", "Larus canus", "Pica pica"]
    assert table["readings"].map(list).tolist() == [[""], [""], ["Larus canus"], ["Pica pica"]]
    assert table["digest"].nunique() == 4 and not table["reviewed"].any()


def test_a_folders_name_is_not_given_to_the_pages_of_a_book():
    table = in_workflow(Path("Aves").absolute())
    named = table[table["readings"].map(any) & table["problem"].isna()]
    assert list(named.index) == ["Pica pica.pdf#page=1"] and len(table) == 7
    assert table["problem"]["broken.pdf"] == "the PDF is damaged or cut off"
    assert list(in_workflow("Aves/book.zip").index) == ["book.zip#page=1", "book.zip#page=2"]


@pytest.mark.parametrize("is_local", [False, True])
def test_a_manifests_pages_are_fetched_once(library, is_local):
    name = "m.json" if is_local else f"{library.url}/book"
    Path("m.json").write_text(json.dumps(library.answer("/book", {})))
    for _ in range(2):
        scans = listed(name)
        first, second, empty = (scans.pop(f"{name}#page={n}") for n in (1, 2, 3))
    assert not scans and not library.served_twice()
    assert_shows(read_image(first.location), picture(6))
    assert second.record == {
        "url": f"{library.url}/7/full/1000,/0/default.jpg",
        "source": "Birds",
        "licence": "https://example.org/cc0",
        "page_label": "Pl. 2",
    }
    assert empty.problem == "the canvas has no image"


def test_addresses_in_a_catalogue_are_fetched_as_in_the_workflow(library):
    pages = {"image/8": 8, "book.pdf#page=2": 1, "book#page=2": 7}
    rows = "".join(f"{library.url}/{end},Pica pica\n" for end in [*pages, "lost", "download"])
    Path("t.csv").write_text(f"Image URL,Taxon\n{rows}")
    scans, table = listed("t.csv"), in_workflow("t.csv")
    for end, seed in pages.items():
        file = f"{library.url}/{end}"
        assert scans[file].location == table["path"][file]
        assert scans[file].record["name"] == table["name"][file] == "Pica pica"
        assert_shows(read_image(scans[file].location), picture(seed))
    assert scans[f"{library.url}/lost"].problem == "not downloaded: HTTP 404"
    assert not library.asked("/6/full")
    # Nothing tells the workflow beforehand that this is a book, whose cover must not train.
    assert "name a page" in table["problem"][f"{library.url}/download"]
    assert "name" not in scans[f"{library.url}/download#page=3"].record


def test_a_fetched_book_that_is_lost_from_the_cache_is_fetched_again(library):
    Path("t.csv").write_text(f"url,name\n{library.url}/book.pdf,Birds\n")
    pages = in_workflow("t.csv")["path"]
    assert len(pages) == 3 and lost_downloads([Path("f.parquet")], Path("cache")) == []
    split_page(pages.iloc[0])[0].unlink()
    assert len(lost_downloads([Path("f.parquet")], Path("cache"))) == 1
    download.run(Path("c.parquet"), Path("f.parquet"), quick_network(Path()))
    assert_shows(read_image(pd.read_parquet("f.parquet")["path"][2]), picture(2))


def test_a_table_that_is_no_catalogue_is_one_row_among_scans():
    Path("labels.csv").write_text("file,position,species,safe_taxon\na.jpg,1,Pica pica,Aves\n")
    Path("loans.csv").write_text("Lender;Due\nLeiden;May\n")
    scans = listed("labels.csv", "loans.csv", "Aves/Pica pica.pdf")
    assert "table of labels" in scans["labels.csv"].problem
    assert "`Lender`, `Due`" in scans["loans.csv"].problem and len(scans) == 3
    with pytest.raises(ZiceError, match="`Lender`, `Due`"):
        listed("loans.csv")


def test_a_catalogue_needs_no_name_and_may_map_its_columns():
    Path("t.csv").write_text("Negative,No.\nAves/book.pdf#page=1,007\nAves/book.pdf#xywh=x,008\n")
    first, _ = listed("t.csv", columns={"file": "Negative", "identifier": "no"}).values()
    assert (first.file, first.record) == ("Aves/book.pdf#page=1", {"identifier": "007"})
    Path("t.csv").write_text('file\n"Aves/book.pdf#page=1&xywh=1,2,30,40"\n')
    (region,) = listed("t.csv").values()
    assert "list the whole page" in region.problem
