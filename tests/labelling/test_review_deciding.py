"""Making decisions on the review page: none is lost, misplaced or made by accident."""

import pytest
from browsers import eventually
from reviewing import LEFT, Batch
from selenium.webdriver.common.keys import Keys

from zice.images.boxes import Box


def review(browser, batch, name="Ada", **options):
    browser.open(batch.page, name, **options)
    browser.click("#start")


def test_every_kind_of_decision_survives_a_reload_and_reaches_the_archive(browser, batch, tmp_path):
    for number in range(1, 10):
        batch.add(f"{number}.jpg", "Corvidae", caption_species="Corvus corax")
    batch.write()
    review(browser, batch)
    browser.press("\n", "1", "0", "grey heron\n", "!", "#", "?", Keys.DELETE, " ")
    assert browser.text("#unexported") == "9 not exported"
    browser.reload(batch.page)
    assert browser.texts("#file, #decision, #progress") == ["8 of 9 decided", "9.jpg", "Skipped"]

    rows = browser.export(tmp_path / "a.csv")
    assert rows["decision"].tolist() == [
        *("accepted", "accepted", "accepted", "corrected", "wrong", "not an animal"),
        *("cannot be identified", "dropped", "skipped"),
    ]
    assert rows["file"].tolist() == [scan.location for scan in batch.scans]
    assert rows.loc[4, ["name", "lineage"]].tolist() == [
        "Corvidae",
        "Chordata > Aves > Passeriformes",
    ]
    names = ["Corvidae", "Pica pica", "Corvus corax", "Ardea cinerea"]
    assert batch.published(tmp_path / "a.csv") == [
        *((name, "Ada") for name in names),
        ("Corvidae", "model"),
    ]
    browser.reload(batch.page)
    assert browser.text("#unexported") == ""


def test_nothing_is_decided_without_a_name(browser, crows, tmp_path):
    review(browser, crows, name=None)
    browser.press("\n", " \n", Keys.ESCAPE)
    assert browser.texts("#file, #decision") == ["a.jpg", "Not decided yet"]
    browser.press("1", "Ada\n")
    rows = browser.export(tmp_path / "a.csv")
    assert rows[["scan", "name", "identified_by"]].to_numpy().tolist() == [
        ["a.jpg", "Pica pica", "Ada"]
    ]


def test_undo_takes_back_the_last_decision_and_not_the_next_scans(browser, crows, tmp_path):
    review(browser, crows)
    browser.press(Keys.RIGHT, "2", Keys.LEFT + Keys.LEFT, "1", Keys.LEFT, "3")
    assert browser.text("#file") == "b.jpg"
    browser.reload(crows.page)
    browser.press("z", holding=Keys.CONTROL)
    assert browser.texts("#file, #decision b") == ["a.jpg", "Pica pica"]
    browser.export(tmp_path / "a.csv")
    assert crows.published(tmp_path / "a.csv")[:2] == [
        ("Pica pica", "Ada"),
        ("Corvus corax", "Ada"),
    ]


def test_held_keys_double_clicks_and_stray_typing_decide_nothing_unseen(browser, crows):
    review(browser, crows, patient=True)
    browser.press("Ardea cinerea and a snail")
    assert browser.find("#search").get_property("value") == "Ardea cinerea and a snail"
    browser.click("#scan")
    browser.press("\n", Keys.ESCAPE)
    assert browser.text("#progress") == "0 of 4 decided"

    browser.press("1")
    browser.look()
    send = "document.body.dispatchEvent(new KeyboardEvent('keydown', {bubbles: true, ...each}))"
    held = [{"key": key, "repeat": True} for key in ("1", "Enter", "#", " ")]
    browser.js(f"arguments[0].forEach((each) => {send})", held)
    assert browser.texts("#progress, #file") == ["1 of 4 decided", "b.jpg"]

    browser.actions().double_click(browser.find("#safe button")).perform()
    browser.look()
    assert browser.texts("#progress, #file") == ["2 of 4 decided", "c.jpg"]
    browser.js(f"arguments[0].forEach((each) => {send})", [{"key": "Enter"}] * 2)
    assert browser.texts("#progress, #file") == ["3 of 4 decided", "d.jpg"]


def test_a_safe_answer_never_overwrites_a_finer_decision(browser, crows):
    review(browser, crows)
    browser.press("1", Keys.LEFT, "\n")
    assert browser.texts("#file, #decision b") == ["a.jpg", "Pica pica"]
    browser.press(Keys.ESCAPE)
    browser.click("#select-all")
    browser.click("#bulk-accept", "Accept 3 safe answers")
    assert browser.texts(".tile.named .latin") == [*["Corvidae"] * 3, "Pica pica"]
    browser.click("#select-all")
    browser.press("Passeriformes\n")
    assert browser.texts(".tile.named .latin") == [*["Corvidae"] * 3, "Pica pica"]
    browser.click("#undo", "3 decisions")
    assert browser.texts(".tile.named .latin") == ["Pica pica"]


def test_two_tabs_add_to_each_other(browser, crows, tmp_path):
    review(browser, crows)
    first = browser.driver.current_window_handle
    browser.driver.switch_to.new_window("tab")
    browser.open(crows.page)
    browser.press(Keys.RIGHT, "2")
    browser.driver.switch_to.window(first)
    browser.press("1")
    eventually(lambda: browser.texts("#file, #decision b"), ["b.jpg", "Corvus corax"])
    assert browser.export(tmp_path / "a.csv")["scan"].sort_values().tolist() == ["a.jpg", "b.jpg"]


def test_decisions_follow_content_and_box_and_never_a_file_name(browser, crows, tmp_path):
    review(browser, crows)
    browser.press("1", "2", "3")
    browser.export(tmp_path / "a.csv")

    moved = Batch(crows.labeller, tmp_path / "moved")
    moved.add("a.jpg", "Corvidae", content="another picture")
    shifted = [Box(500, 20, 200, 200), LEFT._replace(x=120)]
    renamed = moved.add("new.jpg", "Decapoda", "Corvidae", boxes=shifted, content="b.jpg")
    moved.add("c.jpg", "Decapoda", boxes=shifted)
    browser.forget()
    browser.open(moved.write(), "Ben")
    assert "1 on scans that are not on this page" in browser.load(tmp_path / "a.csv")
    assert browser.texts(".tile.named :is(.latin, .file)") == [
        *("Corvus corax", "new.jpg, figure 2", "Corvus corone", "c.jpg, figure 2"),
    ]
    rows = browser.export(tmp_path / "b.csv")
    assert len(rows) == 3 and rows["file"][1] == renamed.location
    assert [name for name, by in moved.published(tmp_path / "b.csv") if by == "Ada"] == [
        "Corvus corax",
        "Corvus corone",
    ]


def draw(browser, box):
    """Drag over a box in the scan's own pixels."""
    script = """arguments[0].map(([x, y]) => new DOMPoint(x, y)
        .matrixTransform(picture.viewer.stage.getScreenCTM())).map(({x, y}) => [x, y])"""
    browser.drag(browser.js(script, [box[:2], box.edges[2:]]))


def test_a_box_around_two_figures_is_split_and_one_is_drawn_on_a_text_page(
    browser, batch, tmp_path
):
    batch.add("a.jpg", "Corvidae", boxes=[Box(100, 100, 700, 400)])
    batch.add("text.jpg")
    batch.write()
    left, right = Box(100, 100, 200, 400), Box(320, 100, 480, 400)  # `right` is most of the old box
    review(browser, batch)
    browser.click("#redraw")
    draw(browser, left)
    browser.press("1", "]")
    draw(browser, right)
    assert browser.text("#file") == "a.jpg, figure 2"
    browser.press("Alca torda\n", Keys.ESCAPE)

    browser.click(".entry", "Scans without a figure")
    browser.click(".tile")
    browser.press(",", "]", Keys.RIGHT, "\n", "Larus\n")
    rows = browser.export(tmp_path / "a.csv").query("decision == 'redrawn'")
    drawn = [[int(side[1:]) for side in box.split()] for box in rows["redrawn_box"]]
    assert drawn[:2] == [pytest.approx(left, abs=3), pytest.approx(right, abs=3)]
    assert drawn[2][0] == pytest.approx(300, abs=1) and drawn[2][1] < 200
    assert rows["rotation"].tolist() == ["0", "0", "90"]
    assert sorted(batch.published(tmp_path / "a.csv")) == [
        (name, "Ada") for name in ("Alca torda", "Larus", "Pica pica")
    ]
    browser.click("#undo")
    browser.press("z", holding=Keys.CONTROL)
    assert browser.texts("#progress, #file") == ["2 of 2 decided", "text.jpg"]


def test_a_write_that_fails_is_said_and_loses_nothing(browser, crows, tmp_path):
    review(browser, crows)
    browser.js("""void (window.realAdd = IDBObjectStore.prototype.add,
        IDBObjectStore.prototype.add = () => { throw new DOMException("", "QuotaExceededError") }
    )""")
    browser.press("1")
    assert "cannot store decisions (QuotaExceededError)" in browser.text("#notice-storage")
    assert browser.export(tmp_path / "a.csv")["name"].tolist() == ["Pica pica"]
    browser.js("void (IDBObjectStore.prototype.add = realAdd)")
    browser.press("2")
    eventually(lambda: browser.text("#notice-storage"), "")
    browser.reload(crows.page)
    assert browser.texts("#progress, #unexported") == ["2 of 4 decided", "1 not exported"]
