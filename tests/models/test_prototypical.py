"""The network's prototypes and scores, against the paper's formulas."""

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist

from zice.arrays import unit_rows
from zice.config.models import Prototypical, Training
from zice.models.base import Samples, Task
from zice.models.prototypical import model as prototypical

CLASSES = np.arange(40)
HAS_TEXT, HAS_PHOTOGRAPHS = CLASSES % 2 == 0, CLASSES % 4 < 2
LACKS_BOTH = ~HAS_TEXT & ~HAS_PHOTOGRAPHS
RANDOM = np.random.default_rng(0)
TEXT = unit_rows(RANDOM.normal(size=(40, 4))) * HAS_TEXT[:, None]
PHOTOGRAPHS = unit_rows(RANDOM.normal(size=(40, 60))) * HAS_PHOTOGRAPHS[:, None]
FEATURES = RANDOM.normal(size=(40, 10)).astype("f4")
TASK = Task(
    Samples(FEATURES[:30], CLASSES[:30]),
    Samples(FEATURES[30:], CLASSES[30:]),
    CLASSES[:, None],
    {"text": TEXT, "photographs": PHOTOGRAPHS},
)


@pytest.fixture
def fit(monkeypatch):
    """Trains in full precision, and gives the scorer with the network behind it."""
    monkeypatch.setattr("zice.models.prototypical.model.FACTORS", torch.float32)

    def trained(fusion):
        settings = Prototypical(fusion=fusion, training=Training(dimensions=16, max_epochs=2))
        network = prototypical.PrototypicalNetwork(TASK, settings)
        with monkeypatch.context() as patch:
            patch.setattr(prototypical, "PrototypicalNetwork", lambda *_: network)
            return prototypical.fit(TASK, settings), network.requires_grad_(False)

    return trained


def parameters(network):
    weights = [mapping.layer.weight.numpy() for mapping in network.prototypes.maps]
    return weights, network.prototypes.biases.numpy()


def test_the_nearest_prototype_wins_even_if_it_has_length_zero(fit):
    scorer, network = fit("fused")
    images = np.random.default_rng(1).normal(size=(300, 10)).astype("f4")
    queries = images @ network.images.weight.numpy() + network.bias.numpy()
    distances = cdist(queries, network.prototypes(torch.arange(40)).detach().numpy(), "sqeuclidean")
    assert 0.05 < LACKS_BOTH[distances.argmin(axis=1)].mean() < 0.95
    scores = scorer.score(images)
    np.testing.assert_allclose(scores - scores[:, :1], distances[:, :1] - distances, atol=0.01)
    assert (np.ptp(scores[:, LACKS_BOTH], axis=1) == 0).all()


def test_fused_is_formula_2_and_a_missing_embedding_adds_nothing(fit):
    scorer, network = fit("fused")
    (of_text, of_photographs), (text_bias, photograph_bias) = parameters(network)
    expected = np.zeros((40, 16))
    expected[HAS_TEXT] += TEXT[HAS_TEXT] @ of_text + text_bias
    expected[HAS_PHOTOGRAPHS] += PHOTOGRAPHS[HAS_PHOTOGRAPHS] @ of_photographs + photograph_bias
    np.testing.assert_allclose(scorer.prototypes[:, :16], unit_rows(expected), atol=1e-3)
    assert not scorer.prototypes[LACKS_BOTH, :16].any()


def test_concatenated_is_one_layer_on_all_embeddings(fit):
    scorer, network = fit("concatenated")
    weights, (bias,) = parameters(network)
    expected = np.hstack([TEXT, PHOTOGRAPHS]) @ np.vstack(weights) + bias
    np.testing.assert_allclose(scorer.prototypes[:, :16], unit_rows(expected), atol=1e-3)


@pytest.mark.parametrize(("fusion", "inputs"), [("fused", [4, 60]), ("concatenated", [64, 64])])
def test_starting_weights_are_scaled_by_the_inputs_of_their_layer(fit, fusion, inputs):
    weights, _ = parameters(fit(fusion)[1])
    assert [abs(w).max() for w in weights] == pytest.approx(np.power(inputs, -0.5), rel=0.1)
