"""Loading decisions into the review page, and agreeing with `zice export` on what stands."""

import csv
import io
import json
import random
import shutil

import pytest
from deciding import TAXA, act, decisions, lettered, old_act, saved
from reviewing import LEFT
from selenium.webdriver.common.keys import Keys

from zice.labelling.decisions.figures import decided_figures
from zice.labelling.decisions.merging import in_force, merge
from zice.labelling.decisions.reading import read_acts
from zice.labelling.decisions.taxa import with_lineages


def act_on(scan, by, what, **cells):
    return act(by, what, scan.file, digest=scan.digest, **{"box": str(LEFT)} | cells)


def test_a_conflict_is_shown_and_settled(browser, crows, tmp_path):
    a, b, *_ = crows.scans
    hers = decisions(act_on(a, "Ada", "Pica pica"), act_on(b, "Ada", "Corvidae"))
    his = decisions(act_on(a, "Ben", "Corvus corax"), act_on(b, "Ben", "Pica pica"))
    files = [saved(hers, tmp_path / "ada.csv"), saved(his, tmp_path / "ben.csv")]
    browser.open(crows.page, "Cem")
    assert "People disagree on 1 figure" in browser.load(*files)
    assert browser.text("#unexported") == ""
    browser.click(".entry", "In conflict")
    browser.click(".tile")
    assert browser.texts("#decision span") == [
        "Pica picaAda, 2027-03-13",
        "Corvus coraxBen, 2027-03-13",
    ]
    browser.click("#decision p:last-child button", "Agree")
    assert len(browser.export(tmp_path / "all.csv")) == 5
    assert crows.published(tmp_path / "all.csv", *files)[:2] == [
        ("Corvus corax", "Cem"),
        ("Pica pica", "Ben"),
    ]
    assert "0 new decisions" in browser.load(tmp_path / "all.csv")


def test_the_page_and_the_export_agree_on_random_logs(browser, batch, tmp_path):
    chance, rows = random.Random(0), []
    others = ["not an animal", "cannot be identified", "dropped", "skipped", "wrong", "undone"]
    for number in range(120):
        scan, own = batch.add(f"{number}.jpg", "Corvidae"), []
        for _ in range(chance.randint(1, 5)):
            what = chance.choice([*TAXA, *others])
            earlier = [row for row in own if row["decision"] not in ("undone", "skipped")]
            cells = {"replaces": [row for row in earlier if chance.random() < 0.3]}
            cells["rejected"] = chance.choice(list(TAXA)) if what == "wrong" else None
            own.append(act_on(scan, chance.choice(["Ada", "ADA", "Ben", "Cem"]), what, **cells))
        rows += own
    chance.shuffle(rows)
    file = saved(decisions(*rows), tmp_path / "all.csv")
    browser.open(batch.write())
    browser.load(file)
    shown = browser.js("""cards.all.map((card) => [card.opinions.map((act) => act.id),
        card.status === "conflict", card.status === "named" ? card.current.name : null])""")

    acts = with_lineages(in_force(read_acts([file])), batch.labeller.model.backbone)
    merged = [merge([a for a in acts if a.digest == scan.digest]) for scan in batch.scans]
    assert shown == [
        [[a.id for a in m.standing], m.conflict, m.current and m.current.name] for m in merged
    ]
    assert 10 < sum(m.conflict for m in merged) < 100


def test_the_page_and_the_export_agree_on_random_boxes(browser, batch, tmp_path):
    chance, rows = random.Random(0), []
    halves = [str(LEFT._replace(x=x, width=160)) for x in (100, 240)]
    places = [str(LEFT), *halves, str(LEFT._replace(x=130)), str(LEFT._replace(x=220))]
    for number in range(60):
        scan = batch.add(f"{number}.jpg", "Corvidae")
        for _ in range(chance.randint(2, 6)):
            what = chance.choice(["Pica pica", "Corvidae", "redrawn", "skipped"])
            is_drawn = what == "redrawn" or (what != "skipped" and chance.random() < 0.2)
            cells = {"box": chance.choice(places), "redrawn_box": chance.choice(halves) * is_drawn}
            rows.append(act_on(scan, chance.choice(["Ada", "Ben"]), what, **cells))
    file = saved(decisions(*rows), tmp_path / "all.csv")
    browser.open(batch.write())
    browser.load(file)
    shown = browser.js("""cards.all.filter((card) => !card.isOpen).map((card) =>
        [card.opinions.map((act) => act.id), card.kind === "found", card.status === "conflict"])""")

    acts = with_lineages(read_acts([file]), batch.labeller.model.backbone)
    acts = [a for a in acts if a.decision != "skipped"]
    on_scans = ([a for a in acts if a.digest == scan.digest] for scan in batch.scans)
    figures = [f for own in on_scans for f in decided_figures(own, [LEFT])[0] if f.merged.standing]
    assert sorted(shown) == sorted(
        [[a.id for a in f.merged.standing], f.labelled == 0, f.merged.conflict] for f in figures
    )
    assert any(f.merged.on_other_box for f in figures)


@pytest.mark.parametrize("person", ["Ada", "Cem"])
def test_a_name_on_another_box_is_a_conflict_that_agreeing_settles(
    browser, batch, tmp_path, person
):
    scan = batch.add("a.jpg", "Corvidae")
    rows = [act_on(scan, "Ada", "Pica pica", decision="accepted")]
    rows += [act_on(scan, "Ben", "redrawn", redrawn_box=str(LEFT._replace(width=100)))]
    browser.open(batch.write(), person)
    browser.load(saved(decisions(*rows), tmp_path / "both.csv"))
    browser.click(".tile.conflict")
    assert "on another box" in browser.text("#decision")
    browser.click("#decision button", "Agree")
    browser.export(tmp_path / "settled.csv")
    assert batch.published(tmp_path / "settled.csv") == [("Pica pica", person)]


def resaved(rows, separator=",", encoding="utf-8", title="", **cells):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(row | cells for row in rows)
    return (title + text.getvalue()).encode(encoding)


SPREADSHEETS = [
    {"separator": ";", "encoding": "cp1252", "date": "13.03.2027", "format": "2,00"},
    {"separator": "\t", "encoding": "utf-16", "date": "3/13/27", "time": "3/13/2027 9:05:00 AM"},
    {"encoding": "utf-8-sig", "title": "Our birds,,\r\n\r\n", "date": "46459", "rotation": "0.0"},
    {"box": "X100  Y120 W300 H400", "date": "13-Mar-27", "decision": "Corrected "},
]


def test_files_that_a_spreadsheet_has_saved_load_as_they_were(browser, crows, tmp_path):
    person = '=Zoë "Z"; Müller,\njunior'
    files = []
    for scan, layout in zip(crows.scans, SPREADSHEETS, strict=True):
        files.append(tmp_path / f"{scan.file}.csv")
        files[-1].write_bytes(resaved([act_on(scan, f"'{person}", "Pica pica")], **layout))
    browser.open(crows.page)
    browser.load(*files)
    assert browser.text("#progress") == "4 of 4 decided"
    rows = browser.export(tmp_path / "all.csv")
    columns = ["identified_by", "date", "box", "rotation", "decision", "format"]
    assert rows[columns].drop_duplicates().to_numpy().tolist() == [
        ["'" + person.replace("\n", " "), "2027-03-13", lettered(str(LEFT)), "0", "corrected", "2"]
    ]
    assert rows["time"][1] == "2027-03-13T09:05:00.000Z"


def test_a_faulty_file_is_refused_whole_with_its_reason(browser, crows, tmp_path):
    good, row = (act_on(scan, "Ada", "Pica pica") for scan in crows.scans[:2])
    faults = {
        "newer release": resaved([good, row | {"format": 3}]),
        "in row 3, “maybe” is none of": resaved([good, row | {"decision": "maybe"}]),
        "the box “101,200,300,400”": resaved([good, row | {"box": "101,200,300,400"}]),
        "could be 2027-02-01 or 2027-01-02": resaved([old_act("Ada", "Aves", date="1/2/2027")]),
        "quotation mark": resaved([good]) + b'"cut off',
        "Save it as CSV": b"PK\x03\x04",
        "no header row": crows.labels.read_bytes(),
    }
    browser.open(crows.page)
    for reason, content in faults.items():
        (file := tmp_path / "faulty.csv").write_bytes(content)
        said = browser.load(file)
        assert said.startswith("faulty.csv was not loaded") and reason in said
    assert browser.text("#progress") == "0 of 4 decided"


def test_any_text_comes_back_from_the_csv_reader(browser, crows):
    chance, letters = random.Random(0), ['"', ",", ";", "\t", "\n", "\r\n", " ", "é", "鳥", "a"]
    cells = [
        "a" + "".join(chance.choices(letters, k=chance.randint(0, 8))) + "z" for _ in range(300)
    ]
    rows = [{"name": a, "decision": b} for a, b in zip(cells[::2], cells[1::2], strict=True)]
    browser.open(crows.page)
    read = "csv.read(new Uint8Array(arguments[0]), (names) => names[1] === 'decision')"
    for separator in ",;\t":
        found = browser.js(read, list(resaved(rows, separator)))
        assert [{key: row[key] for key in rows[0]} for row in found] == rows


def test_a_file_of_format_1_applies_to_scans_of_one_figure(browser, batch, tmp_path):
    batch.add("a.jpg", "Corvidae")
    batch.add("sheet.jpg", "Corvidae", "Corvidae")
    old = [old_act("Ada", "Pica pica"), old_act("Ada", "Alca torda", "sheet.jpg")]
    (file := tmp_path / "old.csv").write_bytes(resaved(old))
    browser.open(batch.write())
    assert "1 of format 1" in browser.load(file)
    assert "0 new decisions" in browser.load(file)
    assert browser.texts(".tile.named .file") == ["a.jpg"]
    rows = browser.export(tmp_path / "new.csv")
    assert rows[["name", "format", "digest"]].to_numpy().tolist() == [
        ["Pica pica", "2", batch.scans[0].digest],
        ["Alca torda", "1", ""],
    ]
    assert batch.published(file, tmp_path / "new.csv")[0] == ("Pica pica", "Ada")


@pytest.mark.parametrize("by", ["Ben", ""])
def test_decisions_of_the_last_release_in_the_browser_are_taken_over(browser, crows, tmp_path, by):
    browser.open(crows.page)
    made = {"kind": "accepted", "name": "Pica pica", "rank": "species", "date": "2026-12-01"}
    key = f"zice:1:{crows.scans[0].digest}"
    browser.js("localStorage.setItem(...arguments)", key, json.dumps(made | {"by": by}))
    browser.reload(crows.page)
    assert browser.texts("#progress, #unexported") == ["1 of 4 decided", "1 not exported"]
    if not by:
        browser.click("#export")
        assert browser.text("#curator-dialog h2") == "Who is deciding?"
        browser.press(Keys.ESCAPE)
    browser.open(crows.page, "Ada")
    browser.reload(crows.page)
    browser.export(tmp_path / "a.csv")
    assert crows.published(tmp_path / "a.csv")[0] == ("Pica pica", by or "Ada")


def test_an_export_keeps_decisions_on_scans_that_have_gone_but_no_other_pages(
    browser, crows, tmp_path
):
    browser.open(crows.page, "Ada")
    browser.click("#start")
    browser.press("1", "2")
    del crows.scans[0]
    browser.reload(crows.write())
    assert browser.export(tmp_path / "a.csv")["scan"].tolist() == ["a.jpg", "b.jpg"]

    del crows.scans[0]
    browser.open(shutil.copytree(crows.write(), tmp_path / "other"), "Ada")
    browser.click("#start")
    browser.press("1")
    assert browser.export(tmp_path / "b.csv")["scan"].tolist() == ["c.jpg"]
