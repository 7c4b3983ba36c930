import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from zice.arrays import unit_rows
from zice.storage.compression import compress, dot_products


@given(st.integers(0, 10_000), st.integers(1, 300), st.integers(8, 48), st.floats(0.002, 0.1))
def test_dot_products_stay_within_the_stated_error(seed, count, width, error):
    random = np.random.default_rng(seed)
    # Like real features, these have an offset and a few strong directions.
    mixing = random.normal(size=(width, width)) / np.arange(1, width + 1)[:, None]
    images = unit_rows((random.normal(0.5, 1, (400, width)) @ mixing).astype("f4"))
    vectors = unit_rows(random.normal(size=(count, width)).astype("f4"))
    restored = compress(vectors, images[:200], error)[:]
    differences = images[200:] @ (restored - vectors).T
    assert np.sqrt(np.square(differences).mean()) < 1.25 * error


def test_directions_in_which_the_vectors_do_not_differ_are_not_stored():
    random = np.random.default_rng(0)
    vectors = (5 + random.normal(size=(100, 3)) @ random.normal(size=(3, 32))).astype("f4")
    assert compress(vectors, np.eye(32, dtype="f4"), 0.05).codes.shape == (3, 100)


def test_compressed_vectors_score_as_the_restored_ones_do():
    random = np.random.default_rng(0)
    vectors, images = (unit_rows(random.normal(1, 1, (n, 24)).astype("f4")) for n in (1300, 50))
    compressed = compress(vectors, images, 0.02)
    np.testing.assert_allclose(
        dot_products(images, compressed), images @ compressed[:].T, atol=1e-5
    )
    np.testing.assert_allclose(compressed[np.array([7, 2])], compressed[:][[7, 2]], atol=1e-6)
