import numpy as np
import pandas as pd
import pytest

from zice.storage.artifacts import save_matrix
from zice.study.features import Features

DIGESTS = ["a", "a", "a", "b", "c", "c"]
MATRIX = np.arange(12, dtype=np.float16).reshape(6, 2)


@pytest.fixture
def features(tmp_path, monkeypatch):
    monkeypatch.setattr("zice.study.features.BLOCK_ROWS", 2)
    save_matrix(MATRIX, pd.DataFrame({"digest": DIGESTS}), tmp_path / "features.npy")
    return Features.load(tmp_path / "features.npy")


def images(digests):
    return pd.DataFrame({"digest": list(digests)}, dtype="str")


def test_each_image_gives_its_first_view_in_the_order_asked(features):
    found = features.of(images("cabc"))
    assert found.dtype == np.float32
    np.testing.assert_array_equal(found, MATRIX[[4, 0, 3, 4]])
    assert features.of(images("")).shape == (0, 2)


def test_views_are_numbered_through_the_chosen_images_only(features):
    views, counts = features.views_of(images("ca"))
    assert counts.tolist() == [2, 3]
    np.testing.assert_array_equal(views(np.arange(5)), MATRIX[[4, 5, 0, 1, 2]])


def test_an_image_without_features_is_refused(features):
    with pytest.raises(ValueError, match="other images"):
        features.of(images("d"))
