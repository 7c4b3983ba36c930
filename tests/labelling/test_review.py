"""The folder that `write_review` makes."""

import json
import re

import pytest
from PIL import Image
from reviewing import SIZE

from zice.images.boxes import Box
from zice.labelling.review import ASSETS
from zice.labelling.review_data import pictures


def data_of(page):
    return json.loads((page / "data.js").read_text().partition("=")[2].rstrip(";\n"))


def test_a_figure_is_cut_from_the_full_size_scan_and_turned_upright(batch, monkeypatch):
    monkeypatch.setattr(pictures, "SCAN_SIDE", 300)
    scan = batch.add("a.jpg", "Corvidae", boxes=[Box(600, 300, 200, 100)])
    scan.figures[0].rotation = 90
    image = Image.new("RGB", SIZE, "white")
    image.paste("red", (600, 300, 700, 400))
    image.paste("blue", (700, 300, 800, 400))
    image.save(scan.location, "PNG")
    (described,) = data_of(batch.write())["scans"]
    whole, cut, tile = (
        Image.open(batch.page / f"images/{name}.jpg")
        for name in (described["image"], *map(described["figures"][0].get, ["cut", "tile"]))
    )
    assert (whole.size, cut.size, tile.size) == ((300, 200), (200, 100), (100, 200))
    assert tile.getpixel((50, 10)) == pytest.approx((255, 0, 0), abs=8)
    assert tile.getpixel((50, 190)) == pytest.approx((0, 0, 255), abs=8)


def test_scans_that_were_seen_before_are_not_read_again(crows, monkeypatch):
    made = {file.name: file.read_bytes() for file in (crows.page / "images").iterdir()}
    monkeypatch.delattr(pictures, "read_image")
    crows.page = crows.page.with_name("again")
    assert {file.name: file.read_bytes() for file in (crows.write() / "images").iterdir()} == made


def test_a_scan_that_cannot_be_copied_is_listed_and_the_others_are_shown(batch):
    batch.add("gone.jpg", "Corvidae")
    batch.add("text only.jpg")
    (batch.folder / "scans/gone.jpg").unlink()
    data = data_of(batch.write())
    assert [file for file, _ in data["problems"]] == ["gone.jpg"]
    assert [scan["name"] for scan in data["scans"]] == ["text only.jpg"]


def test_every_script_is_loaded_and_none_sets_text_as_html():
    page = (ASSETS / "index.html").read_text()
    for script in ASSETS.rglob("*.js"):
        assert f'src="{script.relative_to(ASSETS)}"' in page
        assert not re.search(r"(inner|outer|Adjacent)HTML|document\.write", script.read_text())
