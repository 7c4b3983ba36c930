"""Finding figures and names on the review page, and looking at them."""

from dataclasses import replace

import pytest
from browsers import LAPTOP, TABLET, eventually
from reviewing import Batch, starter
from selenium.webdriver.common.keys import Keys

from zice.labelling.labeller import Labeller
from zice.labelling.reader import ScanReader
from zice.labelling.review import Ranking

HOSTILE = "<img src=x onerror=alert(1)> & 'odd'"


@pytest.fixture
def mixed(written_mixed, tmp_path):
    return written_mixed.copy_to(tmp_path)


@pytest.fixture(scope="session")
def written_mixed(few_names, tmp_path_factory):
    batch = Batch(few_names, tmp_path_factory.mktemp("mixed"))
    for name in ("plate 10.jpg", "plate 2.jpg"):
        batch.add(name, "Psittaciformes")
    batch.add("crab.jpg", "Decapoda", record={"Artist": HOSTILE, "url": "javascript:alert(1)"})
    batch.add(f"{HOSTILE}.jpg", "Corvidae", caption_species="Pica pica")
    batch.add("unsure.jpg", None)
    batch.add("wolf.jpg", None, contradicted=True)
    batch.scans[3].figures[0].caption = "Corvus pica"
    batch.write()
    return batch


def test_the_gallery_groups_counts_finds_and_filters(browser, mixed):
    browser.open(mixed.page, "Ada")
    assert browser.texts(".heading :is(h2, .count)")[:4] == ["Decapoda", "1", "Passeriformes", "1"]
    assert browser.text(".entry[data-key='Chordata > Aves']") == "Aves birds 3"
    for words, files in {
        "parrots": ["plate 2.jpg", "plate 10.jpg"],
        "crustaceans": ["crab.jpg"],
        "Crow": [f"{HOSTILE}.jpg"],
        "psitta": ["plate 2.jpg", "plate 10.jpg"],
        "odd": ["crab.jpg", f"{HOSTILE}.jpg"],
        "unicorn": [],
    }.items():
        browser.press(f"{words}\n")
        assert browser.texts(".tile .file") == files
    browser.click("#reset")
    browser.click(".tile", "crab.jpg")
    assert browser.texts("#record dd") == [HOSTILE, "javascript:alert(1)"]
    assert not browser.texts("#record a, #record img")
    browser.press(" ", "\n", Keys.ESCAPE)
    for show, files in {
        "Undecided": ["plate 2.jpg", "plate 10.jpg", "unsure.jpg", "wolf.jpg"],
        "Skipped": ["crab.jpg"],
        "Withheld": ["unsure.jpg", "wolf.jpg"],
        "Caption against picture": ["wolf.jpg"],
    }.items():
        browser.click(".entry", show)
        assert browser.texts(".tile .file") == files


def test_a_search_opens_on_its_ranking_and_more_like_this_makes_another(browser, mixed):
    browser.open(mixed.page)
    browser.click("#start")
    best = [(scan, scan.figures[0]) for scan in (mixed.scans[5], mixed.scans[0])]
    browser.open(mixed.write(Ranking("owl in flight", best, [0.5, 0.25])))
    assert browser.text(".chip span") == "owl in flight"
    assert browser.texts(".tile :is(.score, .file)") == [
        "0.500",
        "wolf.jpg",
        "0.250",
        "plate 10.jpg",
    ]
    browser.click(".tile", "plate 10.jpg")
    browser.click("#more")
    files = browser.texts(".tile .file")
    assert files[:2] == ["plate 10.jpg", "plate 2.jpg"] and len(files) == 6


def test_a_long_gallery_draws_only_what_is_in_view_and_reopens_where_it_was_left(browser, batch):
    scan = batch.add("a.jpg", "Corvidae")
    batch.scans = [replace(scan, file=f"{number}.jpg") for number in range(2000)]
    browser.open(batch.write())
    browser.press("birds\n")
    browser.js("$('grid').scrollTop = 30000")
    eventually(lambda: "0.jpg" in browser.texts(".tile .file"), False)
    in_view = browser.texts(".tile .file")
    assert 12 < len(in_view) < 60
    browser.reload(batch.page)
    assert browser.texts(".tile .file") == in_view
    assert browser.find("#find").get_property("value") == "birds"
    browser.press(Keys.RIGHT, " ")
    browser.press(Keys.DOWN, holding=Keys.SHIFT)
    assert browser.text("#selected") == "7 selected"
    browser.press(Keys.ESCAPE, "\n")
    opened = browser.text("#file")
    browser.reload(batch.page)
    assert browser.text("#file") == opened and opened in in_view


@pytest.fixture(scope="session")
def all_names(tmp_path_factory):
    folder = tmp_path_factory.mktemp("all-names")
    batch = Batch(Labeller(ScanReader(starter(), folder / "cache")), folder)
    batch.add("a.jpg", "Saturnia")
    batch.write()
    return batch


def test_name_search_in_the_starters_names(browser, all_names, tmp_path):
    browser.open(all_names.page, "Ada")
    browser.click("#start")
    assert "Saturniidae" in browser.text("#safe")
    assert not browser.texts("#known img") and browser.texts("#known .remote")
    marked = {
        "wolf": "Canis lupus",
        "grey heron": "Ardea cinerea",
        "snowy-owls": "Bubo scandiacus",
        "Strix nyctea": "Bubo scandiacus",
        "Strix nyctea Linnaeus, 1758": "Bubo scandiacus",
        "ruppells griffon": "Gyps rueppelli",
        "sparrow hawk": "Accipiter nisus",
        "parrots": "Psittaciformes",
        "lion": "Panthera leo",
        "Larid": "Laridae",
        **dict.fromkeys(["wolfe", "swan", "Ardea cinera", "Saturnia"], ""),
    }
    for typed, name in marked.items():
        browser.js("figureView.search(arguments[0])", typed)
        assert browser.text("#results [aria-selected=true] .latin") == name, typed
    browser.press(Keys.ESCAPE, "Ardea cinera\n")
    assert browser.text("#results").startswith(
        "No name matches “Ardea cinera”. These are close: Ardea cinerea"
    )

    browser.press(Keys.ESCAPE, "Saturnia\n")
    assert browser.text("#progress") == "0 of 1 decided"
    browser.click("#results button", "Bivalvia")
    assert browser.export(tmp_path / "a.csv")["lineage"].tolist() == [
        "Mollusca > Bivalvia > Nuculanida > Malletiidae"
    ]
    assert all_names.published(tmp_path / "a.csv") == [("Saturnia", "Ada")]


@pytest.mark.parametrize("size", [LAPTOP, TABLET], ids=["laptop", "tablet"])
def test_all_is_in_view_at_once(browser, mixed, size):
    browser.open(mixed.page, "Ada")
    browser.resize(size)
    browser.click(".tile", HOSTILE)
    browser.press("\n", Keys.LEFT, "gull")
    hidden = """[...document.querySelectorAll(arguments[0])].filter((each) => {
        const {left, top, right, bottom} = each.getBoundingClientRect();
        const corners = [[left + 4, top + 4], [right - 4, bottom - 4]];
        return !corners.every((corner) => each.contains(document.elementFromPoint(...corner)));
    }).map((each) => each.id || each.textContent)"""
    wanted = "#scan, #undo, #export, :is(#answers, #rejections, #tools) button, "
    wanted += "#results :nth-child(-n+5 of button)"
    assert len(browser.texts(wanted)) > 25 and browser.js(hidden, wanted) == []
    assert min(browser.find("#scan").size.values()) > 350

    browser.press(Keys.ESCAPE)
    assert browser.js("($('about').scrollTop = 99, $('about').scrollTop)") > 0
    browser.press(Keys.RIGHT)
    assert browser.js("$('about').scrollTop") == 0


@pytest.mark.parametrize("size", [LAPTOP, TABLET], ids=["laptop", "tablet"])
def test_a_message_lies_on_the_scan_even_below_a_notice(browser, crows, size):
    browser.open(crows.page, "Ada")
    browser.resize(size)
    browser.click("#start")
    browser.load(crows.labels)
    browser.press("\n")
    said, scan = (browser.find(selector).rect for selector in ("#said", "#scan"))
    assert scan["height"] / 2 < said["y"] - scan["y"] < scan["height"] - said["height"]


def test_an_enlarged_detail_stays_in_view_when_a_reference_opens(browser, crows):
    browser.open(crows.page)
    browser.click("#start")
    browser.press("++")
    browser.drag([(300, 300), (340, 280)])

    def view():
        box, scan = (browser.find(selector).rect for selector in (".box.own", "#scan"))
        return box["width"], box["x"] - scan["x"] - scan["width"] / 2

    before = view()
    browser.press("=")
    eventually(lambda: len(browser.js("[...$('reference').querySelectorAll('image')]")), 1)
    eventually(view, pytest.approx(before, abs=2))


def test_the_scan_pans_and_zooms_with_a_reference_beside_it(browser, crows):
    browser.open(crows.page)
    browser.click("#start")

    def box():
        return browser.js("document.querySelector('.box.own').getBoundingClientRect().toJSON()")

    fitted = box()
    assert fitted["height"] > 0.9 * browser.find("#scan").size["height"]
    browser.press("++")
    zoomed = box()
    assert zoomed["height"] == pytest.approx(2.25 * fitted["height"], abs=3)
    browser.drag([(300, 300), (340, 280)])
    assert (box()["x"] - zoomed["x"], box()["y"] - zoomed["y"]) == pytest.approx((40, -20), abs=1)
    browser.drag([(300, 300), (250, 300)], [(400, 300), (450, 300)], kind="touch")
    eventually(lambda: box()["height"] / zoomed["height"], pytest.approx(2, abs=0.05))
    browser.press(".")
    assert box()["height"] < 0.7 * fitted["height"]

    browser.press("=")
    eventually(lambda: len(browser.js("[...$('reference').querySelectorAll('image')]")), 1)
    assert browser.text("#reference-name .latin") in browser.texts("#shortlist .latin")
    scan, reference = (browser.find(selector).rect for selector in ("#scan", "#reference image"))
    assert reference["width"] > 400 and reference["x"] > scan["x"] + scan["width"]
