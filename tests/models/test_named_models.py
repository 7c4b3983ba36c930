"""Names as evidence, on made-up features."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from zoo import CODES, MEANS, features_of

from zice.arrays import unit_rows
from zice.config.models import NamesOnly, Tree
from zice.models.base import Names, Samples, Task
from zice.models.tree.model import terms_of
from zice.models.tree.stacking import nearest_allowed
from zice.study.tasks import fit_model

SPECIES = np.arange(len(CODES))
TRAIN, VALIDATION = np.repeat(SPECIES[::4], 6), np.repeat(SPECIES[1::4], 6)
UNSEEN = SPECIES[SPECIES % 4 > 1]  # pairs of congeners, which the tree cannot tell apart
TRUE_NAMES = unit_rows(MEANS.astype("f4"))
NOISE = unit_rows(np.random.default_rng(9).normal(size=MEANS.shape).astype("f4"))
NAMED = Tree(sources=["hierarchy", "names"])


def task_with(vectors):
    return Task(
        Samples(features_of(TRAIN, 1), TRAIN),
        Samples(features_of(VALIDATION, 2), VALIDATION),
        CODES,
        {"names": vectors},
        names=Names(vectors, {"species": SPECIES}, SPECIES % 3 == 0),
    )


def accuracy(scorer):
    labels = np.repeat(UNSEEN, 8)
    return (UNSEEN[scorer.score(features_of(labels, 3), UNSEEN).argmax(axis=1)] == labels).mean()


def test_true_names_help_and_noise_is_given_no_weight():
    without = fit_model(replace(task_with(NOISE), names=None), Tree())
    helped, misled = (fit_model(task_with(vectors), NAMED) for vectors in (TRUE_NAMES, NOISE))
    assert accuracy(without) <= 0.5 and accuracy(helped) > 0.85
    assert accuracy(misled) > accuracy(without) - 0.06
    weight = "names.species"
    assert abs(misled.details["weights"][weight]) < 0.05 < helped.details["weights"][weight]


def test_names_only_ranks_by_plain_cosine():
    features = 3 * features_of(SPECIES)
    scores = fit_model(task_with(NOISE), NamesOnly()).score(features)
    np.testing.assert_allclose(scores, 100 * (1 - cdist(features, NOISE, "cosine")), atol=1e-3)


@pytest.mark.parametrize("named", [True, False])
def test_prototypes_give_the_weighted_sum_of_the_terms(named):
    task, features = task_with(TRUE_NAMES), features_of(SPECIES[:10])
    terms, random = (
        terms_of(task if named else replace(task, names=None), NAMED),
        np.random.default_rng(0),
    )
    weights = {name: random.normal() for name in terms.start_weights()}
    compared, columns = terms.compare(features), np.tile(SPECIES, (10, 1))
    values = np.dstack([part.values(products, columns) for part, products in compared])
    expected = values @ list(weights.values())
    np.testing.assert_allclose(terms.scorer(weights).score(features), expected, atol=1e-3)
    summed = sum(part.scores(products, weights) for part, products in compared)
    np.testing.assert_allclose(summed, expected, atol=1e-3)


def test_a_species_that_is_no_candidate_yields_to_its_likeliest_nearest_relative():
    allowed = np.isin(SPECIES, [1, 2, 5, 40, 127])
    scores = np.tile(SPECIES.astype(float), (5, 1))  # the later, the likelier
    # A candidate; then one with candidates in its genus, its order, its class and its phylum.
    labels = np.array([1, 0, 8, 60, 64])
    assert nearest_allowed(scores, labels, allowed, CODES).tolist() == [1, 2, 5, 40, 127]
