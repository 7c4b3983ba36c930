"""Labelling with a model that the run does not fit."""

import shutil
from contextlib import chdir

import pandas as pd
import pytest
from PIL import Image, ImageOps
from workflows import ROOT, change_config, planned_jobs, snakemake, write_config

from zice.cli.main import main

STORED = ROOT / "tests/formats/2"
LABELLING = {"given_model", "list_scans", "label", "export"}


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "scans").mkdir()
    shutil.copy(STORED / "scan.jpg", tmp_path / "scans")
    ImageOps.mirror(Image.open(STORED / "scan.jpg")).save(tmp_path / "scans/mirrored.png")
    write_config(tmp_path, {"cache": "cache", "labelling": {"scans": "scans"}})
    return tmp_path


def test_scans_alone_plan_no_demo_and_no_study(archive):
    change_config(archive, labelling={"shards": 2})
    assert planned_jobs(archive, "all") == LABELLING | {"label_shard-0", "label_shard-1"}


def test_a_collection_fits_no_model_for_scans_that_have_one(archive):
    own = {"illustrations": {"path": "scans"}, "gbif": {"use": "dump"}}
    change_config(archive, **own, labelling={"model": str(STORED / "model")})
    assert planned_jobs(archive, "export") == LABELLING


def test_a_saved_model_gives_the_labels_of_zice_label_and_is_followed_by_content(archive):
    shutil.copytree(STORED / "model", archive / "model")
    change_config(archive, labelling={"model": "model", "shards": 2, "reliability": 0.6})
    closing = snakemake(archive, "all").stdout.rpartition("The scans were labelled with ")[2]
    assert closing.startswith("the model in model.") and "demo" not in closing
    assert "results/scans/labels/review/index.html" in closing and "darwin_core.zip" in closing

    with chdir(archive):
        assert main(["label", "scans", "--model=model", "--cache=other", "--output=one.csv"]) == 0
    labels = pd.read_csv(archive / "results/scans/labels/labels.csv")
    assert labels["file"].nunique() == 2 and labels["species"].notna().any()
    pd.testing.assert_frame_equal(labels, pd.read_csv(archive / "one.csv"), atol=1e-5)

    assert not planned_jobs(archive, "all")
    with (archive / "model/model.json").open("a") as file:
        file.write("\n")
    assert planned_jobs(archive, "all") >= LABELLING

    (archive / "list.csv").write_text("file\nunmounted/scan.jpg\n")
    change_config(archive, labelling={"scans": "list.csv"})
    assert "No file could be read" in snakemake(archive, "label", check=False).stdout
    pd.testing.assert_frame_equal(pd.read_csv(archive / "results/scans/labels/labels.csv"), labels)
