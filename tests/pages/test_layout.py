import json
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from scenes import PROSE, as_page, blob, overlap, printed, with_blobs

from benchmarks import composing
from zice.images.boxes import Box
from zice.pages import ocr
from zice.pages.drawings import find_drawing
from zice.pages.layout import LAYOUT_VERSION, find_layout
from zice.pages.page import Page
from zice.pages.sheets import in_reading_order

GRID = [(60 + 240 * (n % 3), 80 + 220 * (n // 3), 150 + 5 * n, 120) for n in range(12)]


def found_boxes(image, folder):
    """In the image's own pixels."""
    layout = find_layout(as_page(image, folder))
    boxes = [shape.box.moved(*layout.paper.box[:2]) for shape in layout.shapes]
    boxes = [box.scaled(layout.page.size, image.size) for box in boxes]
    return [boxes[number] for number in in_reading_order(boxes)]


def assert_found(image, boxes, folder, least=0.85):
    found = found_boxes(image, folder)
    assert len(found) == len(boxes)
    assert min(map(overlap, found, boxes, strict=True)) > least


@given(
    st.integers(0, 40), st.integers(0, 30), st.integers(1, 9), st.sampled_from([0, 90, 180, 270])
)
def test_a_turned_box_holds_the_same_pixels(x, y, side, rotation):
    pixels, box = np.arange(2400).reshape(40, 60), Box(x, y, 2 * side, side)
    turned = np.rot90(pixels, -rotation // 90)[box.turned((60, 40), rotation).slices]
    assert np.array_equal(turned, np.rot90(pixels[box.slices], -rotation // 90))


def test_a_sheet_on_shaded_paper_gives_its_figures_in_reading_order(tmp_path):
    shade = np.linspace(1, 0.8, 800)[:, None] * [0.96, 0.92, 0.8]
    sheet = printed(with_blobs(GRID), "BRITISH SHELLS", (400, 35))
    assert_found(Image.fromarray(np.uint8(np.asarray(sheet) * shade)), GRID, tmp_path)


def test_light_figures_on_a_black_ground(tmp_path):
    pixels = np.array(with_blobs(GRID, colours=[(200, 180, 150)] * 12))
    pixels[pixels.min(axis=2) == 255] = 15
    assert_found(Image.fromarray(pixels), GRID, tmp_path)


def test_touching_figures_on_a_sheet_are_taken_apart(tmp_path):
    boxes = [*GRID[:6], (100, 600, 260, 180), (358, 600, 200, 180)]
    assert_found(with_blobs(boxes), boxes, tmp_path)


def test_a_butterfly_keeps_both_its_wings(tmp_path):
    sheet = with_blobs([*GRID[:6], (200, 600, 170, 260), (395, 600, 170, 260)])
    ImageDraw.Draw(sheet).rectangle((360, 705, 405, 755), "brown")
    assert_found(sheet, [*GRID[:6], (200, 600, 365, 260)], tmp_path)


def test_a_pair_on_a_branch_is_one_figure(tmp_path):
    scene = with_blobs([(100, 200, 200, 300), (500, 250, 200, 300)])
    ImageDraw.Draw(scene).line((50, 480, 750, 560), "brown", 10)
    assert_found(scene, [(50, 200, 700, 365)], tmp_path)


@pytest.mark.parametrize("ground", ["bed", "strip", "frame", "mount"])
def test_figures_are_found_past_what_surrounds_the_leaf(tmp_path, ground):
    tone = {"bed": (25, 25, 25), "mount": (190, 175, 140)}.get(ground, "white")
    scan = Image.new("RGB", (1050, 1100), tone)
    scan.paste(with_blobs(GRID[:6], (800, 600)), (120, 100))
    draw = ImageDraw.Draw(scan)
    if ground == "strip":
        draw.rectangle((960, 0, 1050, 1100), "black")
    if ground == "frame":
        draw.rectangle((110, 90, 930, 710), outline="black", width=3)
    draw.rectangle((150, 800, 380, 900), (235, 225, 170))  # a label
    for number, colour in enumerate(composing.PATCHES):
        draw.rectangle((300 + 70 * number, 980, 370 + 70 * number, 1040), colour)
    assert_found(scan, [Box(*box).moved(120, 100) for box in GRID[:6]], tmp_path)


@pytest.mark.parametrize("turn", [0, 1.2, 90])
def test_a_page_of_text_has_no_figure_and_is_not_searched_for_print(tmp_path, monkeypatch, turn):
    monkeypatch.setattr(ocr, "find_lines", None)
    page = composing.text_page(PROSE, random.Random(1))
    page = page.rotate(turn, Image.BICUBIC, expand=True, fillcolor=page.getpixel((0, 0)))
    assert found_boxes(page, tmp_path) == []


@pytest.mark.parametrize("ground", [(25, 25, 25), (170, 150, 115)])
@pytest.mark.parametrize("second", [(500, 600), (300, 380)])
def test_both_leaves_of_a_spread_are_searched(tmp_path, ground, second):
    scan, boxes = Image.new("RGB", (1100, 700), ground), []
    for x, (width, height) in ((30, (500, 600)), (560, second)):
        own = [Box(60, 40 + n * height // 2, width // 2, height // 4) for n in range(2)]
        scan.paste(with_blobs(own, (width, height)), (x, 50))
        boxes += [box.moved(x, 50) for box in own]
    assert sorted(found_boxes(scan, tmp_path)) == [
        pytest.approx(box, abs=3) for box in sorted(boxes)
    ]


def test_rows_of_small_shells_are_not_prose(tmp_path, shared_data):
    shell = Image.open(shared_data / "pages/sowerby_british_shells/43305_plate04.jpg")
    sheet = Image.new("RGB", (800, 1100), shell.getpixel((20, 600)))
    for n in range(300):
        sheet.paste(
            shell.crop((60, 940, 245, 1090)).resize((44, 36)), (25 + n % 15 * 50, 30 + n // 15 * 52)
        )
    assert len(found_boxes(sheet, tmp_path)) > 200


def test_a_small_figure_amid_text(tmp_path):
    page = composing.text_page(PROSE, random.Random(2))
    ImageDraw.Draw(page).rectangle((100, 880, 1350, 1120), page.getpixel((0, 0)))
    figure = blob(200, 150)
    page.paste(figure, (600, 925), figure.convert("L").point(lambda value: 255 * (value < 250)))
    assert_found(page, [(600, 925, 200, 150)], tmp_path)


@pytest.mark.parametrize("rotation", [0, 90, 270])
def test_a_plates_drawing_is_turned_by_its_caption(tmp_path, rotation):
    plate = printed(
        with_blobs([(150, 100, 500, 300)], (800, 600)), "COLUMBA MIGRATORIA", (400, 520)
    )
    drawing = find_drawing(as_page(plate.rotate(rotation, expand=True), tmp_path))
    assert drawing.rotation == rotation
    assert overlap(drawing.box.turned(drawing.size, rotation), (150, 100, 500, 300)) > 0.8


def test_a_plain_plate_is_left_as_it_is(tmp_path):
    assert find_drawing(as_page(with_blobs([(40, 30, 320, 240)], (400, 300)), tmp_path)).is_whole


def test_real_sheets_are_counted_from_their_ink_alone(shared_data):
    """The counts are model-labelled."""
    pages = pd.read_csv(shared_data / "pages/pages.csv")[:47:4]
    counts = [len(find_layout(Page(str(shared_data / "pages" / f))).shapes) for f in pages["file"]]
    assert (counts == pages["number_of_figures"]).mean() > 0.9


def test_the_version_of_the_caches_follows_the_results(tmp_path):
    """If a change is meant, raise LAYOUT_VERSION and add an entry. Never edit an entry."""
    sheet = printed(with_blobs(GRID[:5]), "Pinnotheres hemphilli", (400, 500))
    pages = [sheet, composing.on_bed(sheet, random.Random(0))]
    found = [[*find_drawing(as_page(page, tmp_path)).box] for page in pages]
    recorded = json.loads(Path(__file__).with_name("layout_versions.json").read_text())
    assert np.allclose(found, recorded[str(LAYOUT_VERSION)], atol=2), found
