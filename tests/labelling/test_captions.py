"""Captions weighed against pictures, in a kingdom whose every genus has the same epithets."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from zoo import SPECIES, backbone_of, features_of, plates_of

from zice.config.models import Tree
from zice.images.boxes import Box, Line
from zice.labelling.building import own_exemplars, species_table
from zice.labelling.captions.applying import apply_captions
from zice.labelling.captions.weighing import shared_out
from zice.labelling.fitting import fit_final_model
from zice.labelling.judge import CONTRADICTED, NO_ANIMAL_FOUND, Judge, Verdict
from zice.labelling.scans import Figure, Scan
from zice.labelling.table import label_table

NAMES = SPECIES["species"].tolist()
UNLISTED = "Barus singularis"
SIZE = (1000, 1400)
LEFT, RIGHT, LOWER = Box(50, 50, 400, 400), Box(550, 50, 400, 400), Box(300, 700, 400, 400)


def pictures_of(labels, seed):
    """The species of a genus look alike, so that only a name tells them apart."""
    return features_of(np.array(labels) // 4 * 4, seed, 0.8)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    labels = np.repeat(np.arange(128), 3)
    exemplars = own_exemplars({"plate": (plates_of(labels)[0], pictures_of(labels, 0))})
    species = species_table(exemplars, [])
    fitted, _ = fit_final_model(exemplars, species, Tree(stacking=False), 0.9)
    known = pd.concat([SPECIES, SPECIES[:1].assign(species=UNLISTED)])
    old = [(f"Vetus {word}", "Barus major") for word in ("primus", "secundus", "tertius")]
    path = tmp_path_factory.mktemp("captions") / "backbone.parquet"
    return SimpleNamespace(fitted=fitted, backbone=backbone_of(known, path, old))


def scan_of(labels, lines=(), name=None, seed=7, rotation=0):
    """Up to three figures. The boxes are given upright, and `rotation` puts them back so."""
    size = SIZE[::-1] if rotation % 180 else SIZE
    features = pictures_of(labels, seed)
    boxes = [box.turned(SIZE, -rotation) for box in (LEFT, RIGHT, LOWER)]
    figures = [
        Figure(number=n + 1, box=boxes[n], rotation=rotation, features=row)
        for n, row in enumerate(features)
    ]
    lines = [Line(text, box.turned(SIZE, -rotation)) for text, box in lines]
    record = {"name": name} if name else {}
    return Scan(file="a", location="a", size=size, figures=figures, lines=lines, record=record)


def at_foot(text):
    return text, Box(200, 1300, 600, 24)


def under(figure, text):
    return text, Box(figure.x + 100, figure.bottom + 15, 200, 24)


def labelled(model, scans, candidates=None, captions=True):
    """The label table, with three rows for each figure."""
    chosen = None if candidates is None else model.fitted.ranker.candidates(SPECIES.loc[candidates])
    judge = Judge(model.fitted, chosen, 3, 0.8)
    figures = [figure for scan in scans for figure in scan.figures]
    verdicts = judge(np.array([figure.features for figure in figures]))
    for figure, verdict in zip(figures, verdicts, strict=True):
        figure.verdict = verdict
    if captions:
        apply_captions(scans, model, judge)
    return label_table(scans, judge.species, [])


def firsts(model, scans, **options):
    return labelled(model, scans, **options).query("position == 1").reset_index(drop=True)


def test_a_caption_that_suits_the_picture_takes_it_to_the_species(model):
    def scans():
        return [scan_of([n], [at_foot(NAMES[n].upper())], seed=n) for n in range(128)]

    alone, table = firsts(model, scans(), captions=False), labelled(model, scans())
    first = table.query("position == 1").reset_index(drop=True)
    assert (alone["species"] == NAMES).mean() < 0.4 and (first["species"] == NAMES).mean() > 0.9
    assert (first["safe_taxon"] == NAMES).sum() > (alone["safe_taxon"] == NAMES).sum() + 20
    assert first["caption"].tolist() == [name.upper() for name in NAMES]
    assert (first["caption_species"] == NAMES).mean() > 0.9
    shortlists = table["probability"].to_numpy().reshape(-1, 3)
    assert (np.diff(shortlists) <= 0).all() and (shortlists.sum(axis=1) <= 1 + 1e-6).all()


def test_another_animals_name_stays_visible_and_changes_no_safe_answer(model):
    def scans():
        return [scan_of([n], [at_foot(NAMES[(n + 40) % 128])], seed=n) for n in range(128)]

    alone, first = firsts(model, scans(), captions=False), firsts(model, captioned := scans())
    assert first[["species", "safe_taxon"]].equals(alone[["species", "safe_taxon"]])
    marked = np.array([scan.figures[0].verdict.contradicted for scan in captioned])
    assert first["caption"].notna().all() and marked.mean() > 0.9
    assert first["caption_species"][marked].isna().all() and first["withheld"][marked].isna().all()


def test_a_name_that_suits_the_picture_well_enough_shakes_a_wrong_safe_answer(model):
    scan, judge = scan_of([0], [at_foot(NAMES[0])]), Judge(model.fitted, None, 1, 0.9)
    wrong = {"safe_rank": "family", "safe_taxon": SPECIES["family"][8], "safe_probability": 0.9}
    scan.figures[0].verdict = Verdict(shortlist=[8], probabilities=[0.5], **wrong)
    apply_captions([scan], model, judge)
    first = label_table([scan], judge.species, []).iloc[0]
    assert first[["species", "safe_taxon"]].tolist() == [NAMES[0], SPECIES["order"][0]]


def test_the_picture_chooses_among_the_meanings_of_an_old_name(model):
    scans = [scan_of([n], [at_foot("Alius alba")]) for n in (0, 64)]
    assert firsts(model, scans)["species"].tolist() == [NAMES[0], NAMES[64]]


def test_a_name_is_read_across_the_pieces_that_ocr_has_cut_it_into(model):
    pieces = [("S NIGER.", Box(470, 1302, 150, 24)), ("BARUS N", Box(300, 1300, 200, 24))]
    assert firsts(model, [scan_of([2], pieces)])["caption"][0] == "BARUS NIGER"


def test_prey_and_food_plants_do_not_hide_the_animals_own_name(model):
    text = f"{NAMES[100]} and Quercus alba. {NAMES[2]}."
    first = firsts(model, [scan_of([2], [at_foot(text)])]).iloc[0]
    assert first["caption"] == first["caption_species"] == first["species"] == NAMES[2]


def test_the_users_candidates_are_kept_to_and_the_models_are_not(model):
    scan = scan_of([0], [at_foot(NAMES[0])])
    table = labelled(model, [scan], candidates=[1, 2, 64])
    assert set(table["species"]) == {NAMES[1], NAMES[2], NAMES[64]}
    assert table["safe_taxon"][0] != NAMES[0] and table["caption_species"][0] == NAMES[0]
    first = firsts(model, [scan_of([0], [at_foot(UNLISTED)])]).iloc[0]
    assert first[["species", "family"]].tolist() == [UNLISTED, "Baridae"]


def test_a_species_that_the_backbone_lacks_still_gives_its_genus(model):
    first = firsts(model, [scan_of([0], [at_foot("Barus ignotus")])]).iloc[0]
    assert first[["caption", "genus"]].tolist() == ["Barus ignotus", "Barus"]
    assert pd.isna(first["caption_species"])


@pytest.mark.parametrize("rotation", [0, 90, 270])
def test_numbers_and_places_tie_names_to_figures_that_look_alike(model, rotation):
    order, boxes = [2, 0, 1], (LEFT, RIGHT, LOWER)
    numbers = [
        (f"Fig. {n + 1}.", Box(b.x, b.y - 30, 60, 24)) for n, b in zip(order, boxes, strict=True)
    ]
    key = at_foot(f"1. {NAMES[0]}. 2. B. major. 3. B. niger.")
    beneath = [under(box, NAMES[n]) for n, box in zip(order, boxes, strict=True)]
    for lines in ([*numbers, key], beneath):
        scan = scan_of([3, 3, 3], lines, rotation=rotation)
        assert firsts(model, [scan])["caption_species"].tolist() == [NAMES[n] for n in order]


def test_a_key_or_a_catalogue_without_numbers_narrows_the_candidates(model):
    labels = [70, 5, 40]
    text = "; ".join(NAMES[n] for n in sorted(labels))
    for scan in (scan_of(labels, [at_foot(text)]), scan_of(labels, name=text)):
        first = firsts(model, [scan])
        assert first["species"].tolist() == first["caption"].tolist() == [NAMES[n] for n in labels]


def test_a_title_under_the_last_figure_is_every_figures(model):
    first = firsts(model, [scan_of([5, 5, 5], [under(LOWER, NAMES[5])])])
    assert first["caption"].tolist() == [NAMES[5]] * 3


def test_a_name_that_one_figure_needs_is_left_to_it():
    odds = shared_out(np.array([[10, 9.0], [10, 0.1]]), np.ones(2, bool))
    assert odds.argmax(axis=1).tolist() == [1, 0]


def test_where_the_catalogue_and_a_lone_picture_disagree_neither_stands(model):
    names = [NAMES[64], NAMES[0], "Baridae", "Vetus singularis", "Alius ignotus"]
    first = firsts(model, scans := [scan_of([64], name=name) for name in names])
    clashes = [False, True, True, True, False]
    assert first["withheld"].str.startswith(CONTRADICTED).tolist() == clashes
    assert [scan.figures[0].verdict.contradicted for scan in scans] == clashes
    assert first["safe_taxon"].isna().tolist() == clashes and first["caption"].tolist() == names
    assert first["caption_species"].dropna().tolist() == [NAMES[64]]
    sheet = firsts(model, [scan_of([64, 0], name=NAMES[0])])
    assert sheet["safe_taxon"].notna().all() and sheet["caption_species"].count() == 1


def test_a_figure_without_an_animal_gets_no_species_from_its_name(model):
    scan = scan_of([0], [at_foot(NAMES[0])], name=NAMES[0])
    scan.figures[0].verdict = verdict = Verdict(content="plant", withheld=NO_ANIMAL_FOUND)
    apply_captions([scan], model, Judge(model.fitted, None, 1, 0.9))
    assert (scan.figures[0].verdict, scan.figures[0].caption) == (verdict, NAMES[0])
