"""The finder's choices, with an encoder that tells things by their colour."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from rapidfuzz import fuzz
from scenes import as_page, overlap, printed, with_blobs

from zice.arrays import unit_rows
from zice.images.boxes import Box, Line
from zice.labelling.content import CONTENTS, PROMPTS, SUBJECT_NAMES, ContentModel
from zice.labelling.figures import FigureFinder
from zice.labelling.page_sense import PageSense
from zice.pages.layout import find_layout
from zice.pages.turning import Uprightness

BIRD, FISH, BUTTERFLY, LEAF = (200, 40, 40), (40, 40, 200), (200, 40, 200), (40, 160, 40)
COLOURS = {"bird": BIRD, "fish": FISH, "butterfly": BUTTERFLY, "leaves": LEAF}


def encode(images):
    """The share of each colour; and last, how far above the middle any black head is."""
    rows = []
    for image in images:
        pixels = np.asarray(image.resize((64, 64), Image.NEAREST), int)
        shares = [(abs(pixels - colour).max(axis=2) < 60).sum() for colour in COLOURS.values()]
        head = np.nonzero(pixels.max(axis=2) < 15)[0]
        rows.append(
            [
                *unit_rows(np.array(shares, float)),
                0.1 * np.mean(0.5 - head / 64) if len(head) else 0.03,
            ]
        )
    return unit_rows(np.array(rows))


def sense():
    subjects = np.zeros((len(PROMPTS), 5))
    subjects[[SUBJECT_NAMES.index(name) for name in COLOURS], range(4)] = 1
    content = ContentModel(subjects, np.array(list(PROMPTS.values())), np.zeros(6))
    assert content(np.eye(5)[:4]).tolist() == [*CONTENTS[[0, 0, 0, 1]]]
    return PageSense(content, Uprightness(np.array([0, 0, 0, 0, 300, -4.0])), "test")


def find(image, folder, own_text=(), with_sense=True):
    finder = FigureFinder(
        find_layout(as_page(image, folder)), encode, sense() if with_sense else None
    )
    return finder(list(own_text))


def with_heads(boxes, colours):
    page = with_blobs(boxes, colours=colours)
    for box in map(Box._make, boxes):
        ImageDraw.Draw(page).circle(
            (box.middle[0], box.y + 0.15 * box.height), box.height / 10, "black"
        )
    return page


TWO = [(150, 150, 400, 250), (200, 550, 380, 240)]
SIX = [(80 + 340 * (n % 2), 80 + 250 * (n // 2), 260, 170) for n in range(6)]


@pytest.mark.parametrize(
    ("boxes", "colours", "count"),
    [
        (TWO, [BIRD, FISH], 2),
        (TWO, [BIRD, BIRD], 1),  # two views of one animal
        (TWO, [BIRD, LEAF], 1),  # an animal and its plant
        ([TWO[0], (300, 600, 130, 90)], [BIRD, FISH], 1),  # an animal and a detail
        (SIX, [BIRD] * 6, 6),
        (SIX, [BIRD] * 5 + [LEAF], 5),
    ],
)
def test_a_sheet_is_told_from_one_animals_plate(tmp_path, boxes, colours, count):
    figures, _ = find(with_blobs(boxes, colours=colours), tmp_path)
    assert len(figures) == count
    expected = boxes if count > 1 else [Box.around([Box(*box) for box in boxes])]
    assert all(overlap(box, true) > 0.75 for (box, _), true in zip(figures, expected, strict=False))


def test_a_neighbour_within_a_figures_box_is_painted_out(tmp_path):
    boxes = [
        (100, 100, 500, 500),
        (545, 545, 200, 200),
        *((60 + 180 * n, 800, 150, 150) for n in range(4)),
    ]
    figures, _ = find(with_blobs(boxes, colours=[BIRD] + [FISH] * 5), tmp_path)
    assert figures[0][0].shared_with(Box(570, 570, 60, 60))
    assert figures[0][1].features[1] == 0


@pytest.mark.parametrize("rotation", [0, 90, 270])
def test_a_sheet_without_print_is_turned_by_its_figures_and_numbered_upright(tmp_path, rotation):
    page = with_heads(SIX, [BIRD] * 6).rotate(rotation, expand=True)
    figures, _ = find(page, tmp_path)
    assert [found.rotation for _, found in figures] == [rotation] * 6
    upright = [box.turned(page.size, rotation) for box, _ in figures]
    assert min(map(overlap, upright, SIX, strict=True)) > 0.75


def test_one_figure_may_lie_across_its_sheet(tmp_path):
    page, area = with_heads(SIX, [BIRD] * 6), (60, 525, 360, 825)
    page.paste(page.crop(area).rotate(90), area)
    assert [found.rotation for _, found in find(page, tmp_path)[0]] == [0, 0, 0, 0, 90, 0]


@pytest.mark.parametrize("rotation", [0, 90, 270])
def test_small_print_and_numbers_are_read_from_the_full_size_scan(tmp_path, rotation):
    page = with_blobs(TWO, colours=[BIRD, FISH]).resize((2400, 3000))
    page = printed(page, "1. Columba migratoria. 2. Salmo salar.", (1200, 2700), 30)
    page = printed(printed(page, "1", (1050, 1270), 40), "2", (1170, 2440), 40)
    figures, lines = find(page.rotate(rotation, expand=True), tmp_path, with_sense=False)
    assert [found.rotation for _, found in figures] == [rotation] * 2
    *numbers, key = (line.text for line in lines)
    assert numbers == ["1", "2"]
    # Processors round differently, and in print this small that can cost a letter or a stop.
    assert fuzz.ratio(key.replace(" ", ""), "1.Columbamigratoria.2.Salmosalar.") > 95


@pytest.mark.parametrize(
    ("own", "y", "expected"),
    [
        ("Corvus coróne", 450, ["Corvus coróne"]),
        ("Oonus; ^oraiie", 450, ["Corvus corone"]),
        ("Digitized by a library", 900, ["Corvus corone", "Digitized by a library"]),
    ],
)
def test_a_pdfs_own_text_adds_to_what_is_read_unless_it_is_nonsense(tmp_path, own, y, expected):
    page = printed(with_blobs(TWO[:1], colours=[BIRD]), "Corvus corone", (400, 465))
    _, lines = find(page, tmp_path, [Line(own, Box(300, y, 200, 30))])
    assert [line.text for line in lines] == expected


@pytest.mark.parametrize("size", [(1, 1), (1000, 4), (900, 1), (3, 1100)])
def test_a_sliver_is_one_figure(tmp_path, size):
    noise = np.random.default_rng(0).integers(0, 255, (*size[::-1], 3), np.uint8)
    assert len(find(Image.fromarray(noise), tmp_path)[0]) == 1


def test_uprightness_is_learnt_from_pairs_in_log_odds():
    random = np.random.default_rng(0)
    figures = random.normal(size=(2000, 6))
    upright, turned = (figures + random.normal(0, 0.5, figures.shape) for _ in range(2))
    upright[:, 0] += 1
    score = Uprightness.fit(upright, turned)
    # The gain along the first axis is N(1, 0.5), so the log-odds of a unit of it are 2 / 0.5.
    assert score.weights[0] == pytest.approx(4, rel=0.15)
    assert (score(upright) < 0).mean() == pytest.approx(0.15, abs=0.02)
