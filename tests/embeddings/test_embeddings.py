import gzip
from fnmatch import fnmatch

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from workflows import ROOT

from zice.embeddings.corpus import join_names, paragraphs
from zice.embeddings.hierarchy import hierarchy_embedding
from zice.embeddings.word_vectors import read_vectors, species_vectors
from zice.errors import ZiceError
from zice.ranks import LEVELS
from zice.taxonomy.tree import lineage_codes


@given(st.lists(st.lists(st.sampled_from(["a", "b", None]), min_size=5, max_size=5), min_size=1))
def test_dot_products_equal_those_of_the_cholesky_factor(higher):
    rows = [[*taxa, f"species {number}"] for number, taxa in enumerate(higher)]
    shared = [
        [sum(a[n] is not None and a[: n + 1] == b[: n + 1] for n in range(6)) for b in rows]
        for a in rows
    ]
    similarity = np.array(shared) / 6
    np.fill_diagonal(similarity, 1)
    dense = np.linalg.cholesky(similarity)
    ours = hierarchy_embedding(lineage_codes(pd.DataFrame(rows, columns=LEVELS)))
    np.testing.assert_allclose((ours @ ours.T).toarray(), dense @ dense.T, atol=1e-12)


def test_dot_products_equal_those_of_the_published_cub_embedding(shared_data):
    edges = np.loadtxt(shared_data / "known_answers/cub_balanced.parent-child.txt", int)
    parent = {child: above for above, child in edges}
    published = np.load(shared_data / "known_answers/cub_balanced.unitsphere.npz")
    paths = [[leaf] for leaf in published["class_ids"]]
    for path in paths:
        while path[-1] in parent:
            path.append(parent[path[-1]])
    height = {}
    for path in paths:
        height |= {node: max(step, height.get(node, 0)) for step, node in enumerate(path)}
    # The tree is ragged, so a class's taxon at a level is its highest ancestor no taller than that.
    levels = range(max(height.values()) - 1, -1, -1)
    taxa = [[[node for node in path if height[node] <= h][-1] for h in levels] for path in paths]
    ours = hierarchy_embedding(np.array(taxa))
    theirs = published["embedding"]
    np.testing.assert_allclose((ours @ ours.T).toarray(), theirs @ theirs.T, atol=1e-12)


GLOVE = "Corvus corax 1 0 0\ncorvus_maximus 0 2 0\n1758 1e-1 -2 .5\nPica-pica 0 0 3\n"


@pytest.mark.parametrize(
    "name", ["plain.txt", "header.txt", "zipped.txt.gz", "binary.bin", "binary.bin.gz"]
)
def test_every_vector_is_read_in_every_format(tmp_path, name):
    (tmp_path / "plain.txt").write_text(GLOVE)
    (tmp_path / "header.txt").write_text("4 3\n" + GLOVE)
    (tmp_path / "zipped.txt.gz").write_bytes(gzip.compress(GLOVE.encode()))
    (tmp_path / "joined.txt").write_text(GLOVE.replace("s c", "s_c"))
    if ".bin" in name:
        read_vectors(tmp_path / "joined.txt").save_word2vec_format(
            str(tmp_path / name), binary=True
        )
    vectors = read_vectors(tmp_path / name)
    names = {
        "raven": ["Corvus corax", "Corvus maximus"],
        "magpie": ["Pica pica"],
        "auk": ["Alca torda"],
    }
    assert len(vectors) == 4
    np.testing.assert_allclose(
        species_vectors(vectors, names), [[0.5**0.5] * 2 + [0], [0, 0, 1], [0] * 3], atol=1e-6
    )


def test_a_cut_off_vector_file_is_an_error(tmp_path):
    (tmp_path / "v.txt").write_text("2 3\na 1 2 3\nb 1")
    with pytest.raises(ZiceError, match="`b` has 1 numbers, not 3"):
        read_vectors(tmp_path / "v.txt")


def test_names_in_old_books_become_one_token(tmp_path):
    (tmp_path / "b.txt").write_text(
        "The _Fringilla\ncœlebs_ and FELIS LEO, or _Fringilla cœ-\nlebs_.\n\nEnd"
    )
    first, _ = paragraphs(tmp_path / "b.txt")
    species = {"Fringilla coelebs": "Fringilla coelebs", "Felis leo": "Panthera leo"}
    assert (
        " ".join(join_names(first, species))
        == "the fringilla_coelebs and panthera_leo or fringilla_coelebs"
    )


def test_text_of_the_plates_own_books_is_excluded(shared_data):
    globs = yaml.safe_load((ROOT / "workflow/configs/plates.yaml").read_text())["text"]["exclude"]
    books = set(
        pd.read_csv(ROOT / "workflow/configs/plates.csv")["file"].str.extract(r"/(\d+)_")[0]
    )
    for file in (shared_data / "text").iterdir():
        assert any(fnmatch(file.name, glob) for glob in globs) == (
            file.name[2:].split("_")[0] in books
        )
