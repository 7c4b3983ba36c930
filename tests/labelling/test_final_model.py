"""The saved model and the search for wrong captions, on made-up features."""

import numpy as np
import pandas as pd
import pytest

from zice.config.models import Tree
from zice.dataset.tables import Dataset
from zice.evaluation.safe import Calibration
from zice.labelling.building import own_exemplars, species_table
from zice.labelling.fitting import fit_final_model
from zice.labelling.mislabels import likely_mislabelled
from zice.models.tree import model as tree
from zice.ranks import LEVELS
from zice.study.features import Features
from zice.study.tasks import ModelInputs

SPECIES, WIDTH = 64, 24
CODES = np.arange(SPECIES)[:, None] // [32, 16, 8, 4, 2, 1]
CLASSES = pd.DataFrame(
    {rank: [f"{rank} {code}" for code in CODES[:, n]] for n, rank in enumerate(LEVELS)}
).assign(kingdom="Animalia", english="")
MEANS = sum(np.random.default_rng(n).normal(size=(SPECIES, WIDTH))[CODES[:, n]] for n in range(6))
# Even species have four plates and odd ones a single plate, which is unseen in its fold.
LABELS = np.repeat(np.arange(SPECIES), np.tile([4, 1], SPECIES // 2))


def model_inputs(drawn=LABELS, coarse=(), reviewed=(), noise=1.5):
    """Plates captioned as `LABELS` that show the species `drawn`, from five books in turn."""
    rows = np.arange(len(LABELS))
    plates = CLASSES.iloc[LABELS].reset_index(drop=True)
    plates = plates.assign(label=LABELS, digest=rows, file=rows, name=plates["species"])
    plates = plates.assign(source=(rows % 5).astype(str), reviewed=np.isin(rows, reviewed))
    plates.loc[list(coarse), ["species", "label"]] = None, -1
    features = MEANS[drawn] + np.random.default_rng(7).normal(0, noise, (len(rows), WIDTH))
    return ModelInputs(
        Dataset(CLASSES, plates, pd.DataFrame()),
        Features(features.astype("f4").__getitem__, pd.Index(rows), rows, np.ones_like(rows)),
        {},
        CLASSES[:0],
        np.zeros((0, 0), "f4"),
    )


def final_model(inputs, settings):
    plates = inputs.dataset.plates
    exemplars = own_exemplars({"plate": (plates, inputs.features.of(plates))})
    return fit_final_model(exemplars, species_table(exemplars, []), settings, 0.9)[0]


def test_the_saved_model_keeps_the_offset_of_seen_species(monkeypatch):
    def prototypes(offset):
        monkeypatch.setattr(tree, "harmonic_bias", lambda *_: offset)
        return final_model(model_inputs(), Tree()).ranker.prototypes

    plain, lowered = prototypes(0.0), prototypes(2.0)
    expected = np.zeros_like(plain)
    expected[:SPECIES, -1] = 2
    np.testing.assert_allclose(plain - lowered, expected, atol=1e-4)


def test_the_saved_model_scores_by_one_cosine_if_best_does():
    prototypes = final_model(model_inputs(), Tree(stacking=False)).ranker.prototypes
    assert np.ptp(np.linalg.norm(prototypes[:SPECIES], axis=1)) < 1e-3
    assert not prototypes[:, -1].any()


@pytest.mark.parametrize("kind", ["captioned", "coarse", "reviewed"])
def test_nothing_of_a_book_reaches_the_model_that_is_calibrated_on_it(monkeypatch, kind):
    changed = np.arange(0, 100, 5)  # 20 of the first book's 32 plates
    fit = Calibration.fit

    def predictors(drawn):
        """What calibration is told of each plate, before anything is fitted to that."""
        found = []
        monkeypatch.setattr(
            Calibration,
            "fit",
            lambda guesses, truths: found.append(guesses) or fit(guesses, truths),
        )
        options = {} if kind == "captioned" else {kind: changed}
        final_model(model_inputs(drawn, **options), Tree())
        return found[0].predictors

    other = LABELS.copy()
    other[changed] = SPECIES - 1 - other[changed]
    # Every other book's model learns from the changed plates. The first book's must not.
    unmoved = np.isclose(predictors(LABELS), predictors(other), rtol=0, atol=1e-5).all(axis=(1, 2))
    assert unmoved.sum() == 12


@pytest.mark.parametrize("scored", [1000, 10])
def test_a_planted_wrong_caption_is_found(monkeypatch, scored):
    monkeypatch.setattr("zice.models.tree.neighbourhoods.MAX_SPECIES", scored)
    monkeypatch.setattr("zice.models.tree.neighbourhoods.BLOCK", 3)
    assert likely_mislabelled(model_inputs(noise=0.7), Tree()).empty
    drawn = LABELS.copy()
    drawn[1] = 60  # captioned as species 0, of the other phylum
    suspects = likely_mislabelled(model_inputs(drawn, noise=0.7), Tree())
    columns = ["file", "rank", "labelled_taxon", "suggested_taxon", "suggested_species"]
    assert suspects[columns].to_numpy().tolist() == [
        [1, "phylum", "phylum 0", "phylum 1", "species 60"]
    ]
