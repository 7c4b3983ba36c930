import json
import os
import shutil

import pandas as pd
import pytest
from PIL import Image

import zice
from zice.cli.main import main
from zice.demo.collection import demo_lineages
from zice.demo.drawing import Traits, draw_animal, seeded
from zice.labelling.model import FORMAT
from zice.labelling.table import LABEL_COLUMNS
from zice.ranks import LEVELS


@pytest.fixture
def scans(finished_run, tmp_path):
    return shutil.copytree(finished_run / "data/scans", tmp_path / "scans")


def test_a_folder_with_bad_files_through_a_moved_model(model, scans, tmp_path, monkeypatch):
    monkeypatch.chdir(scans)
    shutil.copytree(model, tmp_path / "moved")
    good = (scans / "scan0.png").read_bytes()
    (scans / "deep/er").mkdir(parents=True)
    files = {"=1+1.png": good, "deep/er/no suffix": good, os.fsdecode(b"caf\xe9.png"): good}
    bad = {"empty.jpg": b"", "cut.png": good[:9000], "notes.txt": b"hello"}
    for name, content in (files | bad).items():
        (scans / name).write_bytes(content)
    (scans / "link.tif").symlink_to("nowhere")
    Image.new("RGB", (500, 700), (240, 230, 200)).save("blank.jpg")
    Image.open("scan0.png").save("book.tif", save_all=True, append_images=[Image.open("scan1.png")])
    for _ in range(2):  # the second run finds the first one's output among the scans
        assert (
            main(["label", ".", "--model", "../moved", "--output", "labels.csv", "--top", "3"]) == 0
        )

    table = pd.read_csv("labels.csv")
    assert list(table) == LABEL_COLUMNS
    problems = table.dropna(subset="problem")
    assert sorted(problems["file"]) == sorted([*bad, "link.tif", "blank.jpg"])
    assert problems[["species", "safe_taxon"]].isna().all(axis=None)
    by_file = table[table["problem"].isna()].groupby("file")
    assert by_file["position"].agg(list).tolist() == [[1, 2, 3]] * 10
    shortlists = by_file["species"].agg(list)
    for copy in ("'=1+1.png", "deep/er/no suffix", "caf\\xe9.png", "book.tif"):
        assert shortlists[copy] == shortlists["scan0.png"]
    assert shortlists["book.tif#page=2"] == shortlists["scan1.png"] != shortlists["scan0.png"]


def test_a_scan_is_labelled_the_same_alone(model, scans):
    together, alone = zice.label(scans, model), zice.label(scans / "scan3.png", model)
    pd.testing.assert_frame_equal(
        together[together["file"] == alone["file"][0]].reset_index(drop=True), alone, atol=1e-5
    )


def test_safe_answers_are_about_as_reliable_as_asked(model, tmp_path):
    truths = [dict(zip(LEVELS, lineage, strict=True)) for lineage in demo_lineages()]
    for number, lineage in enumerate(demo_lineages()):
        drawn = draw_animal(Traits.of(lineage), (255, 255, 255), seeded("new", number))
        drawn.save(tmp_path / f"{number:03}.jpg")
    answers = zice.label(tmp_path, model, top=1, reliability=0.8).dropna(subset="safe_rank")
    right = [truths[row.Index][row.safe_rank] == row.safe_taxon for row in answers.itertuples()]
    assert len(right) > 25 and sum(right) > 0.7 * len(right)


def test_a_checklist_with_authors_and_synonyms(model, scans, caplog):
    names = [
        "Corvus corax Linnaeus, 1758",
        "Corvus corax",
        "Felis leo",
        "Larus canus",
        "Nonsense name",
    ]
    table = zice.label(scans / "scan0.png", model, candidates=names)
    assert sorted(table["species"]) == ["Corvus corax", "Larus canus", "Panthera leo"]
    assert table["probability"].sum() == pytest.approx(1) and "Nonsense name" in caplog.text


def test_within_opens_the_backbone_and_forces_no_answer(model, scans):
    table = zice.label(scans / "scan0.png", model, within="Mollusca", top=100)
    assert set(table["species"]) == {
        lineage[-1] for lineage in demo_lineages() if lineage[0] == "Mollusca"
    }
    assert table["probability"].is_monotonic_decreasing and table[
        "probability"
    ].sum() == pytest.approx(1)
    assert table["safe_taxon"].isna().all()  # the scan is a bird


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--within", "Insceta"], "did you mean Insecta?"),
        (["--model", "absent"], "not a model folder"),
        (["--output", "scan0.png"], "must be a .csv file"),
        (["--review", "."], "holds other files"),
        (["--reliability", "90"], "between 0 and 1"),
        (["--candidates", "absent.txt"], "absent.txt"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(
    model, scans, monkeypatch, capsys, options, cause
):
    monkeypatch.chdir(scans)
    before = {file: file.read_bytes() for file in scans.iterdir()}
    assert main(["label", ".", "--model", str(model), "--output", "out.csv", *options]) == 1
    assert cause in capsys.readouterr().err
    assert {file: file.read_bytes() for file in scans.iterdir()} == before


def test_a_model_of_a_later_format_is_refused(model, scans, tmp_path):
    later = shutil.copytree(model, tmp_path / "later")
    (later / "model.json").write_text(json.dumps({"format": FORMAT + 1}))
    with pytest.raises(zice.ZiceError, match="newer release"):
        zice.label(scans, later)
