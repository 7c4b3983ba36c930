import numpy as np
import pytest

from zice.models import base


@pytest.mark.parametrize("rows", [[0, 1, 2, 3], [0, 1, 0, 3]])
def test_the_blocks_give_each_query_its_scores_once(monkeypatch, rows):
    for name, size in {"PRODUCT_SCORES": 1, "MIN_PRODUCT_ROWS": 5, "BLOCK_SCORES": 8}.items():
        monkeypatch.setattr(base, name, size)
    random = np.random.default_rng(0)
    queries, prototypes = random.integers(9, size=(13, 3)), random.integers(9, size=(4, 3))[rows]
    blocks, scores = zip(*base.score_blocks(queries, prototypes), strict=True)
    assert [n for block in blocks for n in range(13)[block]] == list(range(13))
    np.testing.assert_array_equal(np.vstack(scores), queries @ prototypes.T)
