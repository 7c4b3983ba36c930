"""When the saved model gives a safe answer and when it withholds one, on made-up features."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from zoo import CODES, SPECIES, WIDTH, exemplars_of, features_of

from zice.arrays import unit_rows
from zice.config.models import Tree
from zice.evaluation.safe import NO_ANSWER, Calibration, Guesses
from zice.labelling.building import species_table
from zice.labelling.content import PROMPTS, ContentModel
from zice.labelling.final import must_be_sure
from zice.labelling.fitting import fit_final_model
from zice.labelling.judge import NO_ANIMAL_FOUND, UNFAMILIAR, Judge
from zice.labelling.recipe import book_folds
from zice.models.tree.folds import NO_FOLD

AXES = np.eye(WIDTH, dtype="f4")
SUBJECTS = AXES[list(PROMPTS.values())]  # an axis for each content
BIRDS = np.repeat(np.arange(32), 5)


def folds_of(**books_by_kind):
    books = pd.Series([book for books in books_by_kind.values() for book in books], dtype="str")
    kinds = np.repeat(list(books_by_kind), [len(books) for books in books_by_kind.values()])
    table = pd.DataFrame({"book": books.fillna(""), "kind": kinds})
    return table.assign(fold=book_folds(books, kinds == "plate", kinds))


def test_a_book_leaves_whole_with_its_other_images_and_photographs_stay():
    table = folds_of(plate=list("abcdefg") * 4, not_animal=list("aauvwxyz"), photograph=["a"])
    assert table["fold"].iloc[-1] == NO_FOLD
    assert (table[:-1].groupby("book")["fold"].nunique() == 1).all()
    for kind in ("plate", "not_animal"):
        assert set(table["fold"][table["kind"] == kind]) == set(range(5))


@pytest.mark.parametrize("others", [[], ["a", "b"], list("abcde")])
@pytest.mark.parametrize("book", ["large", None])
def test_a_book_with_most_of_the_plates_is_divided(book, others):
    table = folds_of(plate=[book] * 30 + others, not_animal=[book, *"uvwxyz"])
    assert table["fold"][:30].value_counts().between(4, 8).tolist() == [True] * 5


def test_a_strict_guess_must_meet_the_reliability_alone():
    # On average, answers down to 0.8 are right nine times in ten.
    claimed = np.repeat([0.99, 0.8], [100, 50])[:, None]
    calibration = Calibration(np.array([[1.0, 0, 0]]), claimed, np.arange(150)[:, None] < 140)
    predictors = np.array([[[logit(chance), 0, 1]] for chance in (0.95, 0.85, 0.85, 0.6)])
    guesses, strict = Guesses(np.zeros((4, 1), int), predictors), np.c_[[True, True, False, False]]
    assert calibration.safe_levels(guesses, 0.9, strict).tolist() == [0, NO_ANSWER, 0, NO_ANSWER]


def test_coarse_answers_and_those_in_a_class_with_few_plates_are_strict():
    exemplars = exemplars_of(np.append(BIRDS, [64, 65]))  # and two insects
    model, _ = fit_final_model(exemplars, species_table(exemplars, []), Tree(stacking=False), 0.9)
    assert set(model.species["class"][model.species["hardly_seen"]]) == {"Insecta"}
    lineages = CODES[pd.Index(SPECIES["species"]).get_indexer(model.species["species"])]
    strict = must_be_sure(Guesses(CODES[[0, 64]], np.zeros((2, 6, 3))), model.species, lineages)
    assert strict.tolist() == [[True, True, False, False, False, False], [True] * 6]


@pytest.fixture(scope="module")
def bird_model():
    exemplars = exemplars_of(BIRDS)
    return fit_final_model(exemplars, species_table(exemplars, []), Tree(), 0.9)[0]


def test_a_model_of_birds_answers_for_birds_and_not_for_the_rest(bird_model):
    judge = Judge(bird_model, None, 1, 0.9)
    verdicts = list(judge(features_of(BIRDS, seed=1)))
    right = [
        SPECIES[verdict.safe_rank][label] == verdict.safe_taxon
        for label, verdict in zip(BIRDS, verdicts, strict=True)
        if verdict.safe_rank
    ]
    assert len(right) > 0.85 * len(BIRDS) and np.mean(right) > 0.85
    assert {verdict.withheld for verdict in judge(features_of(np.arange(64, 128)))} == {UNFAMILIAR}


def test_content_follows_the_subjects_and_no_animal_gets_no_names(bird_model):
    content = ContentModel.fit(SUBJECTS, AXES[:1], AXES[:0])
    verdicts = list(Judge(replace(bird_model, content=content), None, 3, 0.9)(AXES[:4]))
    assert [verdict.content for verdict in verdicts] == ["animal", "plant", "text", "other"]
    assert len(verdicts[0].shortlist) == 3
    for verdict in verdicts[1:]:
        assert (verdict.withheld, verdict.safe_taxon, verdict.shortlist) == (
            NO_ANIMAL_FOUND,
            None,
            [],
        )


def test_real_images_correct_what_the_subjects_get_wrong():
    # Both look a little more like a plant than like an animal. Only their last features differ.
    among_foliage, plant = unit_rows(0.2 * AXES[0] + 0.22 * AXES[1] + AXES[-2:])
    images = np.array([among_foliage, plant])
    assert ContentModel.fit(SUBJECTS, images, images[:0])(images).tolist() == ["plant", "plant"]
    taught = ContentModel.fit(SUBJECTS, np.tile(among_foliage, (50, 1)), np.tile(plant, (9, 1)))
    assert taught(images).tolist() == ["animal", "plant"]
