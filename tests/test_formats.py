"""What users stored with a released format still opens, and means the same."""

import hashlib
import shutil

import pandas as pd
import pytest
from workflows import ROOT

import zice
from zice.cli.main import main
from zice.labelling.decisions.lessons import lessons
from zice.taxonomy.backbone import Backbone

STORED = ROOT / "tests/formats"


@pytest.mark.parametrize("folder", sorted(STORED.glob("[0-9]")), ids=lambda f: f.name)
def test_a_stored_model_and_its_decisions(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder)
    labels, exported = str(tmp_path / "labels.csv"), str(tmp_path / "dwc.csv")
    assert (
        main(
            [
                "label",
                "scan.jpg",
                "--whole",
                "--model=model",
                "--output",
                labels,
                f"--review={tmp_path}/page",
            ]
        )
        == 0
    )
    # Later releases may add columns, but those of the first keep their places.
    stored = pd.read_csv("labels.csv")
    now = pd.read_csv(labels)
    assert list(now)[:15] == list(stored)[:15]
    pd.testing.assert_frame_equal(now[list(stored)], stored, atol=0.01)
    assert (
        main(
            [
                "export",
                "labels.csv",
                "--model=model",
                "--decisions=decisions.csv",
                "--output",
                exported,
            ]
        )
        == 0
    )
    assert pd.read_csv(exported)["scientificName"].tolist() == ["Alcidae"]
    backbone = Backbone(folder / "model/backbone.parquet")
    learnt, _ = lessons([folder / "decisions.csv"], [], backbone, tmp_path)
    assert learnt[["path", "name"]].to_numpy().tolist() == [[str(folder / "scan.jpg"), "Alcidae"]]


def test_decisions_of_format_2(tmp_path):
    """One person named the figure and drew another. A second redrew it, and marked it wrong."""
    folder, scan = STORED / "decisions_2", STORED / "2/scan.jpg"
    tables, exported = [folder / "first.csv", folder / "second.csv"], tmp_path / "dwc.csv"
    options = [
        f"--model={STORED}/2/model",
        f"--output={exported}",
        "--decisions",
        *map(str, tables),
    ]
    assert main(["export", str(folder / "labels.csv"), *options]) == 0
    digest = f"sha256:{hashlib.sha256(scan.read_bytes()).hexdigest()}"
    assert pd.read_csv(exported, index_col="occurrenceID")["scientificName"].to_dict() == {
        digest: "Alca torda",
        f"{digest}:box-4-6-40-30": "Laridae",
    }
    backbone = Backbone(STORED / "2/model/backbone.parquet")
    learnt, problems = lessons(tables, [scan.parent], backbone, tmp_path)
    assert not problems and learnt[["path", "decision", "name"]].to_numpy().tolist() == [
        [f"{scan}#xywh=10,10,180,180", "corrected", "Alca torda"],
        [f"{scan}#xywh=10,10,180,180", "wrong", "Felidae"],
        [f"{scan}#xywh=4,6,40,30&rotate=90", "corrected", "Laridae"],
    ]


@pytest.mark.parametrize("name", ["species.parquet", "vectors.npz", "parameters.safetensors"])
def test_a_damaged_file_of_a_model_is_reported(tmp_path, name):
    model = shutil.copytree(STORED / "2/model", tmp_path / "model")
    (model / name).write_bytes((model / name).read_bytes()[:200])
    with pytest.raises(zice.ZiceError, match="incomplete or damaged"):
        zice.label(STORED / "2/scan.jpg", model)
