"""The layers that write their own gradients, against autograd on whole dense matrices."""

import numpy as np
import pytest
import torch

from zice.embeddings.hierarchy import hierarchy_embedding
from zice.models.prototypical.layers import DenseLayer, SparseLayer

LINEAGES = np.arange(48)[:, None] // [24, 6, 2, 1]
LINEAGES[12:18, 1] = -1
SEEN = np.array([0, 1, 2, 7, 12, 14, 15, 30, 47])


def train(mapping, weight):
    """Thirty steps of Adam, with a decay strong enough to show a gradient of the wrong size."""
    random, adam = np.random.default_rng(0), torch.optim.Adam([weight], 0.01, weight_decay=0.3)
    for _ in range(30):
        classes = torch.from_numpy(random.choice(SEEN, 4, replace=False))
        (mapping(classes) - torch.tensor(random.normal(size=(4, 5)))).square().sum().backward()
        adam.step()
    with torch.no_grad():
        return mapping(torch.arange(len(LINEAGES)))


def by_autograd(vectors, start):
    weight = torch.nn.Parameter(start.clone())

    def mapping(classes):
        weight.grad = None
        return vectors[classes] @ weight

    return train(mapping, weight)


def test_the_sparse_layer_learns_what_a_weight_for_every_taxon_would():
    vectors = hierarchy_embedding(LINEAGES)
    start = torch.randn(vectors.shape[1], 5, generator=torch.Generator().manual_seed(0))
    layer = SparseLayer(vectors, torch.nn.Parameter(start.clone()))
    expected = by_autograd(torch.tensor(vectors.toarray(), dtype=torch.float32), start)
    assert abs(expected.numpy() - vectors @ start.numpy()).max() > 0.05
    np.testing.assert_allclose(train(layer, layer.weight), expected, atol=1e-5)


@pytest.mark.parametrize(("factors", "error"), [(torch.float32, 1e-5), (torch.bfloat16, 0.05)])
def test_the_dense_layer_learns_what_autograd_would(factors, error):
    generator = torch.Generator().manual_seed(0)
    vectors, start = (torch.randn(shape, generator=generator) for shape in ((48, 3), (3, 5)))
    layer = DenseLayer(torch.nn.Parameter(start.clone()), factors)
    found = train(lambda classes: layer(vectors[classes]), layer.weight)
    np.testing.assert_allclose(found, by_autograd(vectors, start), atol=error)
