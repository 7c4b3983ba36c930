"""Each classical solver against its definition."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import torch
from scipy.linalg import solve_sylvester
from scipy.special import softmax
from sklearn.svm import LinearSVC

from zice.arrays import unit_rows
from zice.config.classical import Cdl, Eszsl, Sae, Sync
from zice.embeddings.hierarchy import hierarchy_embedding
from zice.errors import ZiceError
from zice.models.base import Samples, Task
from zice.models.classical.dictionaries import Weights, descend
from zice.models.classical.hinge import classifier_path
from zice.models.classical.prepared import PreparedTask
from zice.models.classical.sync import hinge_of, squared_distances
from zice.study.tasks import fit_model
from zice.visen.protocol import zero_shot_top1

SEEN, VALIDATION, TEST = np.arange(20), np.arange(20, 26), np.arange(26, 32)
LOSSES = ["one_vs_other", "crammer_singer", "structured"]
METHODS = [
    Eszsl(),
    Sae(direction=["encoder"]),
    Sae(direction=["decoder"]),
    *(Sync(loss=loss) for loss in LOSSES),
    Cdl(),
    Cdl(most_atoms=7),
]


def world(vectors, source="attributes"):
    """A task whose images are a noisy linear function of the class vectors, and test images."""
    random = np.random.default_rng(0)
    means = vectors @ random.normal(size=(vectors.shape[1], 16))

    def draw(classes):
        labels = np.repeat(classes, 3 + classes % 4)
        return Samples((means[labels] + random.normal(0, 0.2, (len(labels), 16))), labels)

    lineages = np.arange(vectors.shape[0])[:, None]
    return Task(draw(SEEN), draw(VALIDATION), lineages, {source: vectors}), draw(TEST)


def attribute_world(size=8):
    return world(unit_rows(np.random.default_rng(1).normal(size=(32, size))))


def tree_world():
    """Each genus has two seen species. The test species come in pairs of one genus."""
    genera = np.concatenate([SEEN // 2, VALIDATION - 20, (TEST - 26) // 2])
    lineages = np.column_stack([genera // 3, genera, np.arange(32)])
    return world(hierarchy_embedding(lineages), "hierarchy")


def matrices(task):
    """X, Y and A in the papers' orientation."""
    images = unit_rows(task.train.features).T
    return images, np.eye(len(SEEN))[task.train.labels], task.embeddings["attributes"].T


@pytest.mark.parametrize("size", [8, 40])
def test_eszsl_is_its_closed_form(size):
    task, test = attribute_world(size)
    x, y, a = matrices(task)
    seen = a[:, SEEN]
    v = np.linalg.solve(x @ x.T + 0.5 * np.eye(16), x @ y @ seen.T)
    v = v @ np.linalg.inv(seen @ seen.T + 0.2 * np.eye(size))
    model = fit_model(task, Eszsl(centre=[False], feature_penalty=[0.5], class_penalty=[0.2]))
    assert model.score(test.features) == pytest.approx(unit_rows(test.features) @ v @ a, abs=1e-5)


@pytest.mark.parametrize("size", [8, 40])
@pytest.mark.parametrize("direction", ["encoder", "decoder"])
def test_sae_solves_sylvesters_equation(size, direction):
    task, test = attribute_world(size)
    x, y, a = matrices(task)
    s, images = a[:, SEEN] @ y.T, unit_rows(test.features)
    w = solve_sylvester(s @ s.T, 0.7 * x @ x.T, 1.7 * s @ x.T)
    expected = {"encoder": unit_rows(images @ w.T) @ a, "decoder": images @ unit_rows(a.T @ w).T}
    model = fit_model(task, Sae(centre=[False], direction=[direction], encoder_weight=[0.7]))
    assert model.score(test.features) == pytest.approx(expected[direction], abs=1e-5)


@pytest.mark.parametrize("name", LOSSES)
def test_hinge_losses_match_autograd(name):
    prepared = PreparedTask.of(attribute_world()[0], centre=False)
    labels, vectors = torch.tensor(prepared.labels), torch.tensor(prepared.vectors[SEEN])
    given = np.random.default_rng(2).normal(size=(len(labels), len(SEEN)))
    scores, true = torch.tensor(given, requires_grad=True), torch.eye(len(SEEN))[labels]
    if name == "one_vs_other":
        expected = (1 - (2 * true - 1) * scores).relu().square().sum(1).mean()
    else:
        apart = torch.cdist(vectors, vectors)[labels] / torch.pdist(vectors).quantile(0.5)
        margins = apart if name == "structured" else 1 - true
        expected = ((margins + scores).amax(1) - (scores * true).sum(1)).mean()
    expected.backward()
    value, gradient = hinge_of(name, prepared.labels, squared_distances(prepared)[SEEN])(given)
    assert value == pytest.approx(expected.item(), rel=1e-4)
    assert gradient == pytest.approx(scores.grad.numpy(), abs=1e-7)


@pytest.mark.parametrize(
    ("name", "scheme", "tolerance"),
    [("one_vs_other", "ovr", 2e-3), ("crammer_singer", "crammer_singer", 5e-2)],
)
def test_classifiers_match_liblinear(name, scheme, tolerance):
    prepared = PreparedTask.of(attribute_world()[0], centre=False)
    loss = hinge_of(name, prepared.labels, squared_distances(prepared)[SEEN])
    *_, ours = classifier_path(prepared.images, len(SEEN), loss, [0.1, 0.01], 500)
    cost = 1 / (0.01 * len(prepared.labels))
    svm = LinearSVC(C=cost, multi_class=scheme, fit_intercept=False, tol=1e-8, random_state=0)
    theirs = svm.fit(prepared.images, prepared.labels).coef_
    assert np.linalg.norm(ours - theirs) < tolerance * np.linalg.norm(theirs)


def test_sync_synthesises_from_phantoms():
    task, _ = attribute_world()
    model = fit_model(task, Sync(centre=[False], penalty=[0.01], sharpness=[2]))
    prepared = PreparedTask.of(task, centre=False)
    squared = squared_distances(prepared)
    loss = hinge_of("one_vs_other", prepared.labels, squared[SEEN])
    (seen,) = classifier_path(prepared.images, len(SEEN), loss, [0.01], Sync().iterations)
    shares = softmax(-2 * squared, axis=1)
    assert model.prototypes == pytest.approx(shares @ np.linalg.pinv(shares[SEEN]) @ seen, abs=1e-6)


@pytest.mark.parametrize("atoms", [20, 5])
@pytest.mark.parametrize("weights", [Weights(1, 0.1, 1), Weights(0.01, 10, 0.01)])
def test_cdl_objective_never_rises(atoms, weights):
    prepared = PreparedTask.of(attribute_world()[0], centre=False)
    values = []
    for state in islice(
        descend(prepared.sums, prepared.counts, prepared.vectors, weights, atoms), 30
    ):
        visual = np.square(state.prototypes - state.codes @ state.visual).sum(axis=1)
        semantic = np.square(prepared.vectors - state.codes @ state.semantic).sum(axis=1)
        coupled = visual + weights.semantic_weight * semantic
        images = np.square(prepared.images - state.prototypes[prepared.labels]).sum()
        seen, unseen = coupled[:20].sum(), coupled[20:].sum()
        values.append(seen + weights.unseen_weight * unseen + weights.image_weight * images)
        for dictionary in (state.visual, state.semantic):
            assert np.linalg.norm(dictionary, axis=1).max() <= 1 + 1e-9
    assert np.diff(values).max() < 1e-7
    assert values[-1] < values[0]


@pytest.mark.parametrize("settings", METHODS)
def test_methods_name_unseen_classes_one_image_at_a_time(settings):
    task, test = attribute_world()
    model = fit_model(task, settings.model_copy(update={"centre": [False, True]}))
    scores = model.score(test.features)
    assert zero_shot_top1(scores, test.labels) > 80
    assert model.score(test.features[:1]) == pytest.approx(scores[:1], abs=1e-5)
    on_validation = zero_shot_top1(model.score(task.validation.features), task.validation.labels)
    assert on_validation == pytest.approx(model.details["validation_top1"], abs=5)


@pytest.mark.parametrize("settings", METHODS)
def test_unseen_species_of_one_genus_tie_exactly(settings):
    task, test = tree_world()
    scores = fit_model(task, settings).score(test.features, TEST)
    assert np.array_equal(scores[:, ::2], scores[:, 1::2])
    assert zero_shot_top1(scores, test.labels - TEST[0]) > 30


@pytest.mark.parametrize("settings", [Eszsl(), Sae(), Sync()])
def test_a_sparse_source_gives_what_its_dense_copy_does(settings):
    task, test = tree_world()
    text = unit_rows(np.random.default_rng(3).normal(size=(32, 4)))
    for others in ({}, {"text": text}):
        tree = task.embeddings["hierarchy"]
        ours, expected = (
            fit_model(replace(task, embeddings={"hierarchy": source} | others), settings)
            for source in (tree, tree.toarray())
        )
        assert ours.score(test.features) == pytest.approx(expected.score(test.features), abs=1e-4)


def test_an_empty_source_is_named():
    task = replace(attribute_world()[0], embeddings={"text": np.zeros((32, 3))})
    with pytest.raises(ZiceError, match="text"):
        fit_model(task, Eszsl())
