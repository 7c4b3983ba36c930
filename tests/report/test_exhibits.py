"""Tables, figures and lists, on the page and as files."""

import shutil
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import escape
from PIL import Image
from playwright.sync_api import expect
from printing import check_printed, compiled

from zice.report.html.figure import Figure, new_plot, scatter_by
from zice.report.html.gallery import Card, Gallery
from zice.report.html.page import Report, Section
from zice.report.html.table import Table
from zice.report.html.text import as_html, as_plain, literal

ODD_NAMES = [
    *("=a_b & 5% #1 $x^2$ {~}", r"\input{missing}", "[1] <b>|", "* `tick`", "two\n\nlines\x0b"),
    *("Fringilla cœlebs Linné", "Dvor\u030cák Þórðarson", "Ἀριστοτέλης 鳥 \N{BIRD}", "x" * 150),
]


def written(folder, *blocks):
    parts = {"Contents": [Section("All", list(blocks))]}
    report = Report(title="A test", about="", notice="", paper="Gould (1848)", parts=parts)
    report.write(folder / "report.html", folder / "report")
    return folder / "report.html"


@given(st.text(r"ab `*[]()\#<&" + "\n"))
def test_a_users_text_is_never_markup(text):
    assert as_plain(literal(text)) == text
    assert as_html(f"*a* {literal(text)} `b`", {}) == f"<i>a</i> {escape(text)} <code>b</code>"


def test_each_kind_has_its_own_numbers_beside_the_papers(tmp_path, page):
    values = pd.DataFrame({"n": [1]}, ["`a`"])
    first, second = (Table(name, "Counts.", values, in_paper="Table 4") for name in "ab")
    figure = Figure("c", "A plot.", new_plot()[0], values)
    page.goto(written(tmp_path, "See [](#b).", first, figure, second).as_uri())
    assert page.locator("figcaption").all_inner_texts() == [
        "Table 1 (after the paper's Table 4). Counts.",
        "Figure 1. A plot.",
        "Table 2 (after the paper's Table 4). Counts.",
    ]
    assert page.inner_text("main a[href='#b']") == "Table 2"
    assert page.inner_text("#a tbody th") == "`a`"


def test_the_csv_has_every_part_of_a_cell(tmp_path):
    values = pd.DataFrame({"Top-1": [1.26, 50.0]}, pd.Index(["=a_b & 5%", "c"], name="Model"))
    parts = {"spread": values[:1] / 2, "quoted": values[1:] + 1, "bold": values > 2}
    Table("t", "", values, **parts).save(tmp_path, "")
    assert (tmp_path / "t.csv").read_text().splitlines() == [
        "Model,Top-1,Top-1 (sd),Top-1 (quoted),Top-1 (bold)",
        "'=a_b & 5%,1.26,0.63,,False",
        "c,50.0,,51.0,True",
    ]


def test_latex_compiles_whole_whatever_the_names_and_explains_its_marks(tmp_path):
    names = pd.Index([*ODD_NAMES, *(f"book{number}." for number in range(150))], name="Book")
    values = pd.DataFrame(12.34, names, [f"Heading number {column}" for column in range(12)])
    caption = f"By `best_of_all`, for {literal(ODD_NAMES[0])}."
    parts = {"spread": values / 10, "quoted": values[:1] * 0 + 56.78, "bold": values[1:2] > 0}
    table = Table("t", caption, values, in_paper="Table 4", max_rows=5, **parts)
    html = written(tmp_path, table).read_text()
    assert "book0." not in html and "The files have all 159." in html
    assert len(pd.read_csv(tmp_path / "report/t.csv")) == 159

    assert "`" not in (tmp_path / "report/t.tex").read_text()
    text = compiled([tmp_path / "report/t.tex"], tmp_path)
    assert "Table 2" not in text
    assert all(f"book{number}." in text for number in range(150))
    for words in ("After Table 4 of Gould (1848)", "brackets are quoted from Gould", "(56.78)"):
        assert words in text
    assert "cœlebs" in text and "(U+9CE5)" in text and "standard deviation" in text


def test_a_wide_table_of_long_names_prints_whole(tmp_path, page):
    names = pd.Index([*ODD_NAMES, *(f"hierarchy_photographs_{number}" for number in range(20))])
    values = pd.DataFrame(100.0, names, [f"Hierarchical {column}" for column in range(10)])
    table = Table("t", "", values, spread=values / 10, bold=values > 0)
    page.goto(written(tmp_path, table).as_uri())
    check_printed(page, tmp_path)


def test_a_figure_keeps_its_text_and_stays_light_with_many_points():
    canvas, axes = new_plot()
    points = pd.DataFrame(np.random.default_rng(0).normal(size=(18_000, 2)), columns=["x", "y"])
    scatter_by(axes, points, pd.Series(["Corvidae", "Laridae <&>"] * 9000))
    svg = Figure("f", "", canvas, points).svg
    texts = ElementTree.fromstring(svg).iterfind(".//{*}text")
    assert {text.text for text in texts} == {"Corvidae", "Laridae <&>"}
    assert len(svg) < 600_000


@pytest.fixture
def gallery_page(tmp_path):
    """A list of 26,500 plates, of which the second has no image and the third a broken one."""
    Image.new("RGB", (2000, 1000), "teal").save(plate := tmp_path / "plate.png")
    (broken := tmp_path / "broken.jpg").write_text("no image")
    locations = [str(plate), None, str(broken), *[str(plate)] * 7]
    cards = [
        Card("Pica pica", f"<b>/{number}.jpg", {"Why": "a *test*"}, "Gould", location)
        for number, location in enumerate(locations)
    ]
    rows = pd.DataFrame({"file": range(26_500)})
    return written(tmp_path, Gallery("long", "Plates.", cards, rows))


def test_a_long_list_has_pictures_that_enlarge_and_a_whole_file(gallery_page, page):
    assert gallery_page.stat().st_size < 50_000
    page.goto(gallery_page.as_uri())
    link = page.get_by_text("The whole list of 26,500").get_attribute("href")
    assert len(pd.read_csv(gallery_page.parent / link)) == 26_500
    expect(page.locator(".no-picture")).to_have_count(2)
    assert page.locator(".cards li").first.inner_text().split() == [
        *("Pica", "pica", "Why:", "a", "*test*", "<b>/0.jpg")
    ]

    page.locator("a.enlarge").first.click()
    expect(page.locator("dialog img")).to_have_js_property("naturalWidth", 1400)
    expect(page.locator("dialog")).to_contain_text("<b>/0.jpg · Gould")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()

    page.get_by_text("Show 2 more").click()
    page.locator("details img").last.scroll_into_view_if_needed()
    expect(page.locator("details img").last).to_have_js_property("naturalWidth", 1400)


def test_a_page_that_is_sent_on_alone_still_has_its_first_pictures(gallery_page, page):
    shutil.rmtree(gallery_page.parent / "report")
    page.goto(gallery_page.as_uri())
    widths = page.locator("figure > .cards img").evaluate_all("all => all.map(i => i.naturalWidth)")
    assert widths == [280] * 6
