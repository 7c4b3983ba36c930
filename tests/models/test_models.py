from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from zice.arrays import unit_rows
from zice.config.models import Majority, Prototypical, Training, Tree
from zice.embeddings.hierarchy import hierarchy_embedding
from zice.evaluation.metrics import judge, summarise
from zice.models.base import Evidence, Samples, Task
from zice.models.prototypical.losses import prototype_loss
from zice.models.tree.model import terms_of
from zice.models.tree.posterior import tree_posterior
from zice.models.tree.stacking import fit_weights
from zice.study.tasks import fit_model

CLASSES, WIDTH = 960, 32
LINEAGES = np.arange(CLASSES)[:, None] // [240, 120, 40, 12, 4, 1]
TRAIN, VALIDATION, TEST = np.split(np.random.default_rng(0).permutation(CLASSES), 3)
MEANS = sum(
    np.random.default_rng(n).normal(size=(CLASSES, WIDTH))[LINEAGES[:, n]] for n in range(6)
)
QUICK = Training(dimensions=32, learning_rate=0.01, max_epochs=15)


def images(labels, seed):
    return (
        MEANS[labels] + np.random.default_rng(seed).normal(0, 1.5, (len(labels), WIDTH))
    ).astype("f4")


@pytest.fixture(scope="module")
def task():
    labels, photographed = np.repeat(TRAIN, 2), np.arange(0, CLASSES, 3)
    photographs = images(photographed, 3) + 2
    means = np.zeros((CLASSES, WIDTH), "f4")
    means[photographed] = unit_rows(photographs)
    return Task(
        Samples(images(labels, 1), labels),
        Samples(images(VALIDATION, 2), VALIDATION),
        LINEAGES,
        {"hierarchy": hierarchy_embedding(LINEAGES), "photographs": means},
        photographs=Evidence(photographs, LINEAGES[photographed]),
    )


def hits(task, settings):
    return judge(
        fit_model(task, settings).score(images(TEST, 4), TEST), LINEAGES[TEST], LINEAGES[TEST]
    )


@pytest.mark.parametrize("fusion", ["fused", "concatenated"])
def test_the_network_learns_and_falls_to_chance_with_shuffled_labels(task, fusion):
    paper = Prototypical(hierarchical_loss=True, fusion=fusion, training=QUICK)
    assert summarise(hits(task, paper))["top10"] > 60
    shuffled = paper.model_copy(update={"shuffle_labels": True})
    by_seed = [summarise(hits(replace(task, seed=seed), shuffled))["top10"] for seed in range(3)]
    assert np.mean(by_seed) < 2 * 100 * 10 / len(TEST)


def test_a_seed_gives_the_same_network_and_unseen_siblings_tie(task):
    plain, settings = (
        replace(task, embeddings={"hierarchy": task.embeddings["hierarchy"]}),
        Prototypical(training=QUICK),
    )
    first, second = (fit_model(plain, settings).prototypes for _ in range(2))
    np.testing.assert_array_equal(first, second)
    np.testing.assert_allclose(np.linalg.norm(first[:, :-1].astype("f4"), axis=1), 1, atol=1e-3)
    sibling = next(n for n in TEST if n % 4 == 0 and n + 1 in TEST)
    np.testing.assert_array_equal(first[sibling], first[sibling + 1])


@given(st.integers(0, 10_000))
def test_the_hierarchical_loss_equals_its_definition(seed):
    random = np.random.default_rng(seed)
    queries, prototypes = torch.tensor(random.normal(size=(2, 8, 3)))
    levels = np.column_stack([random.integers(-1, 2, 8), random.integers(-1, 4, 8), np.arange(8)])
    expected = 0
    for taxa in levels.T:
        if named := sorted(set(taxa) - {-1}):
            means = torch.stack([prototypes[taxa == taxon].mean(0) for taxon in named])
            targets = torch.tensor([named.index(taxon) for taxon in taxa[taxa >= 0]])
            expected += torch.nn.functional.cross_entropy(
                -(torch.cdist(queries[taxa >= 0], means) ** 2), targets
            )
    assert prototype_loss(
        queries[None], prototypes[None], torch.tensor(levels)[None]
    ) == pytest.approx(expected)


@given(st.integers(0, 10_000))
def test_the_tree_posterior_equals_kernel_ridge(seed):
    random = np.random.default_rng(seed)
    classes, variances = np.arange(24)[:, None] // [12, 6, 2, 1], random.uniform(0.1, 2, 4)
    labels = random.integers(24, size=15)
    observed, features = classes[labels], random.normal(size=(15, 3))
    observed[:3, 2:] = -1  # named only to the second level

    def kernel(a, b):
        return ((a[:, None] == b) & (b >= 0)) @ variances

    gram = kernel(observed, observed)
    np.fill_diagonal(gram, variances.sum() + 1)
    across = kernel(classes, observed)
    found = tree_posterior(features, observed, classes, variances.tolist())
    np.testing.assert_allclose(found.means, across @ np.linalg.solve(gram, features), atol=1e-5)
    explained = (across * np.linalg.solve(gram, across.T).T).sum(axis=1)
    np.testing.assert_allclose(found.variances, variances.sum() - explained, atol=1e-5)
    assert set(np.flatnonzero(found.observed)) == set(labels[3:])


def test_two_gaps_share_nothing_on_the_tree():
    herring, salmon, raven = [0, -1, 0, 0], [0, -1, 1, 1], [0, 0, 2, 2]
    means = tree_posterior(
        np.ones((1, 1)), np.array([herring]), np.array([salmon, raven]), [1] * 4
    ).means
    assert means[0] == means[1] == pytest.approx(1 / 5)


def test_stacking_recovers_the_weights_that_made_the_data():
    random, truth = np.random.default_rng(0), np.array([2.0, -1.0, 0.0])
    values = random.normal(size=(4000, 6, 3))
    order = np.argsort(-(values @ truth + random.gumbel(size=(4000, 6))), axis=1)
    found = fit_weights(
        np.take_along_axis(values, order[..., None], 1), np.zeros((4000, 6)), np.zeros(3)
    )
    np.testing.assert_allclose(found, truth, atol=0.1)


def test_photographs_help_their_species_without_drowning_the_others(task):
    without, added = (
        hits(task, Tree(sources=s)) for s in (["hierarchy"], ["hierarchy", "photographs"])
    )
    photographed = TEST % 3 == 0
    assert added["top1"][photographed].mean() > without["top1"][photographed].mean() + 0.1
    assert added["top1"][~photographed].mean() > without["top1"][~photographed].mean() - 0.03


def test_coarse_labels_teach_a_family_that_has_no_named_plate(task):
    family = LINEAGES[:, 3] % 2 == 0
    kept = ~family[task.train.labels]
    coarse = Evidence(task.train.features[~kept], LINEAGES[task.train.labels[~kept]] * 1)
    coarse.lineages[:, 4:] = -1
    fewer = replace(
        task, train=Samples(task.train.features[kept], task.train.labels[kept]), coarse=coarse
    )
    without, added = (
        hits(fewer, Tree(coarse_labels=on))["family"][family[TEST]].mean() for on in (False, True)
    )
    assert added > without + 0.2


def test_a_plate_scores_the_same_alone_as_in_a_batch(task):
    scorer, batch = fit_model(task, Tree(sources=["hierarchy", "photographs"])), images(TEST, 4)
    together = softmax(scorer.score(batch), axis=1)
    np.testing.assert_allclose(softmax(scorer.score(batch[5:6]), axis=1)[0], together[5], atol=1e-5)


def test_the_majority_guess_is_in_the_most_drawn_lineage(task):
    labels = np.array([0, 0, 300, 301, 400])
    scores = fit_model(replace(task, train=Samples(images(labels, 0), labels)), Majority()).score(
        images(labels, 0)
    )
    assert set(np.flatnonzero(scores[0] == scores.max())) == {300, 301}


def test_the_weights_of_the_terms_are_given_by_name(task):
    settings = Tree(sources=["hierarchy", "photographs"])
    found = terms_of(task, settings)
    ((terms, products),) = found.compare(images(TEST[:1], 4))
    assert list(fit_model(task, settings).details["weights"]) == terms.names
    values = terms.values(products, np.arange(CLASSES)[None])[0]
    by_name = dict(zip(terms.names, values.T, strict=True))
    seen, photographed = np.isin(np.arange(CLASSES), TRAIN), np.arange(CLASSES) % 3 == 0
    assert (by_name["seen * photographed"] == (seen & photographed)).all()
    assert (by_name["plates.cosine * seen"] == by_name["plates.cosine"] * seen).all()
    assert (by_name["pooled.length * seen"] == by_name["pooled.length"] * seen).all()
