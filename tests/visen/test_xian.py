"""The attribute sets' files, splits and protocol."""

import attribute_set_files as files
import numpy as np
import pandas as pd
import pytest

from zice.config.visen import Supervision
from zice.errors import ZiceError
from zice.evaluation.generalised import per_class_top1
from zice.stages.visen import attribute_dataset, true_captions
from zice.storage.artifacts import load_matrix
from zice.visen.data.xian import read_features
from zice.visen.protocol import generalised_top1, zero_shot_top1

SPLITS = ["proposed", "standard", "random"]


def make_dataset(out, dataset, folder, proposed, standard=None, **class_vectors):
    attribute_dataset.run(
        dataset,
        folder,
        proposed,
        standard,
        SPLITS if standard else ["proposed"],
        class_vectors,
        attribute_power=1,
        seed=0,
        cache=out / "cache",
        images=out / "images.parquet",
        roles=out / "roles.parquet",
        attributes=out / "raw.npy",
        embeddings={name: out / f"{name}.npy" for name in ("attributes", *class_vectors)},
    )
    return pd.read_parquet(out / "roles.parquet").merge(pd.read_parquet(out / "images.parquet"))


def make_captions(out, dataset, folder, **supervision):
    paths = [out / name for name in ("images.parquet", "raw.npy", "captions.npy", "words.parquet")]
    true_captions.run(dataset, folder, Supervision(**supervision), *paths)
    return load_matrix(out / "captions.npy")[0]


def test_the_protocol_gives_lagos_figures(shared_data):
    lago = np.load(shared_data / "known_answers/cub_lago.npz")
    scores, labels = lago["scores"], lago["labels"].astype(int) - 1
    seen = np.isin(np.arange(1, 201), lago["seen_classes"])
    for bias, expected in ((0, [64.79, 24.56, 35.61]), (0.1, [55.55, 41.11, 47.25])):
        found = generalised_top1(scores, labels, seen, bias)
        assert list(found.values()) == pytest.approx(expected, abs=0.005)
    unseen = ~seen[labels]
    assert zero_shot_top1(scores[unseen], labels[unseen]) == pytest.approx(55.90, abs=0.005)


def test_classes_weigh_alike_and_ties_count_by_their_expected_value():
    scores = np.array([[1.0, 0], [1, 0], [1, 0], [1, 1]])
    assert per_class_top1(scores, np.array([0, 0, 0, 1])) == 75


def test_real_cub_gets_the_published_splits(shared_data, tmp_path):
    splits = shared_data / "xlsa17"
    folders = shared_data / "cub", splits / "proposed/CUB", splits / "standard/CUB"
    table = make_dataset(tmp_path, "cub", *folders)
    table = table.merge(pd.read_csv(shared_data / "cub/index.csv"), left_on="file", right_on="path")
    proposed, standard = (table[table["split"] == split] for split in SPLITS[:2])
    assert len(proposed) == 3810
    roles = proposed["role"].where(proposed["role"].str.startswith("test"), "trainval")
    assert (roles == proposed["proposed_split"]).all()
    assert ((standard["role"] == "test_unseen") == (standard["standard_split"] == "unseen")).all()


def test_real_awa2_has_the_papers_share_of_absent_attributes(shared_data, tmp_path):
    table = make_dataset(tmp_path, "awa2", None, shared_data / "xlsa17/proposed/AWA2")
    assert table["role"].value_counts()[["test_seen", "test_unseen"]].tolist() == [5882, 7913]
    (tmp_path / "JPEGImages").mkdir()
    (tmp_path / "predicates.txt").symlink_to(shared_data / "awa2/predicates.txt")
    absent = ~make_captions(tmp_path, "awa2", tmp_path)[~table["class"].duplicated()]
    assert round(100 * absent.mean(), 1) == 28.6


@pytest.mark.parametrize("dataset", ["cub", "awa2"])
@pytest.mark.parametrize("features", [True, False])
def test_splits_keep_classes_apart(tmp_path, dataset, features):
    folder = getattr(files, f"write_{dataset}")(tmp_path / "set")
    proposed = files.write_proposed(tmp_path / "proposed", dataset, features)
    table = make_dataset(
        tmp_path, dataset, folder, proposed, files.write_standard(tmp_path, dataset)
    )
    classes, names = table.groupby(["split", "role"])["class"].agg(set), files.class_names(dataset)
    assert classes["proposed", "test_unseen"] == {names[n] for n in files.TEST_CLASSES}
    assert classes["proposed", "validation"] == {names[n] for n in files.VALIDATION_CLASSES}
    assert classes["proposed", "validation_seen"] <= classes["proposed", "train"]
    assert classes["proposed", "test_seen"] == set(names[:11])
    assert classes["standard", "test_unseen"] == set(names[:3])
    assert len(classes["random", "test_unseen"]) == {"cub": 4, "awa2": 3}[dataset]
    for split in SPLITS:
        parts = [classes[split, role] for role in ("train", "validation", "test_unseen")]
        assert sorted(name for part in parts for name in part) == names
    assert np.array_equal(make_captions(tmp_path, dataset, folder), files.BITS[files.LABELS])


def test_an_attribute_is_present_if_any_annotator_marked_it(tmp_path):
    folder = files.write_cub(tmp_path / "set")
    make_dataset(tmp_path, "cub", folder, files.write_proposed(tmp_path / "proposed", "cub"))
    expected, marks = files.BITS[files.LABELS], folder / "CUB_200_2011/attributes"
    absent = expected[-1].argmin()
    with (marks / "image_attribute_labels.txt").open("a") as file:
        file.write(f"1 {absent + 1} 1 2 0 1.509\n1 {absent + 1} 0 4 3.1\n")
    expected[-1, absent] = 1
    assert np.array_equal(make_captions(tmp_path, "cub", folder, level="image"), expected)
    (marks / "image_attribute_labels.txt").unlink()
    with pytest.raises(ZiceError, match="level: class"):
        make_captions(tmp_path, "cub", folder, level="image")
    with pytest.raises(ZiceError, match="threshold"):
        make_captions(tmp_path, "cub", folder, threshold=80)


def test_a_partial_copy_keeps_each_images_role(tmp_path):
    folder, proposed = files.write_awa2(tmp_path), files.write_proposed(tmp_path / "split", "awa2")
    whole = make_dataset(tmp_path, "awa2", folder, proposed).set_index("file")["role"]
    paths = sorted(folder.glob("*/JPEGImages/*/*"))
    for path in paths[:6] + paths[-7:]:
        path.unlink()
    partial = make_dataset(tmp_path, "awa2", folder, proposed)
    assert (len(partial), partial["label"].max()) == (77, 12)
    assert partial["role"].tolist() == whole[partial["file"]].tolist()
    for path in paths[-18:-7]:
        path.unlink()
    with pytest.raises(ZiceError, match="1 `test_unseen` classes"):
        make_dataset(tmp_path, "awa2", folder, proposed)
    (proposed / "res101.mat").unlink()
    with pytest.raises(ZiceError, match="counts 90 images, but 66"):
        make_dataset(tmp_path, "awa2", folder, proposed)


def test_class_vectors_come_from_a_table(tmp_path):
    proposed, table = files.write_proposed(tmp_path / "split", "cub"), tmp_path / "vectors.csv"
    rows = [f"{name},{number},1" for number, name in enumerate(files.class_names("cub"))]
    files.write_lines(table, ["name,x,y", *rows])
    make_dataset(tmp_path, "cub", None, proposed, text=table)
    vectors, _ = load_matrix(tmp_path / "text.npy")
    assert vectors[:, 0] / vectors[:, 1] == pytest.approx(np.arange(15)[::-1])
    files.write_lines(table, ["name,x,y", *rows[1:]])
    with pytest.raises(ZiceError, match=r"001\.Bird_1"):
        make_dataset(tmp_path, "cub", None, proposed, text=table)


def test_wrong_matlab_files_are_explained(tmp_path):
    folder = files.write_proposed(tmp_path / "split", "cub")
    with pytest.raises(ZiceError, match="lacks the variable `features`"):
        read_features(folder / "att_splits.mat", pd.Series())
    (folder / "res101.mat").write_bytes((folder / "res101.mat").read_bytes()[:5000])
    with pytest.raises(ZiceError, match="not a whole MATLAB file"):
        read_features(folder / "res101.mat", pd.Series())
