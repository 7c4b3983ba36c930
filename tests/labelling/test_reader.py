"""Labelling encodes nothing twice."""

import shutil

import pandas as pd
import pytest
from scenes import overlap, with_blobs
from workflows import ROOT

from zice.cli.main import main
from zice.images.encoders import ImageEncoder
from zice.labelling import reader

MODEL = ROOT / "tests/formats/2/model"
SHEET = [(200 + 900 * (n % 2), 200 + 700 * (n // 2), 600, 400) for n in range(6)]


@pytest.fixture
def encoded(monkeypatch):
    """The images that reach the encoder. Past `limit` of them, the user presses Ctrl-C."""

    class Seen(list):
        limit = 1000

    seen, features = Seen(), ImageEncoder.features

    def watched(self, images):
        if len(seen) >= seen.limit:
            raise KeyboardInterrupt
        seen.extend(images)
        return features(self, images)

    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setattr(ImageEncoder, "features", watched)
    return seen


def write_scans(folder, numbers):
    folder.mkdir(exist_ok=True)
    for number in numbers:
        with_blobs([(10, 10, 100 + number, 70)], (140, 100)).save(folder / f"{number}.png")
    return folder


def label(scans, *options, model=MODEL):
    output = scans.parent / "labels.csv"
    status = main(["label", str(scans), f"--model={model}", f"--output={output}", *options])
    return status or pd.read_csv(output)


def test_only_new_content_is_encoded(tmp_path, encoded):
    first = label(write_scans(tmp_path / "scans", range(5)))
    assert len(encoded) == 5
    moved = (tmp_path / "scans").rename(tmp_path / "moved")
    again = label(moved, model=shutil.copytree(MODEL, tmp_path / "new-model"))
    pd.testing.assert_frame_equal(again.drop(columns="file"), first.drop(columns="file"))
    assert label(moved, "--top=2")["position"].max() == 2 and len(encoded) == 5

    shutil.move(write_scans(moved, [5, 6]) / "6.png", moved / "0.png")
    assert label(moved)["digest"][0] != first["digest"][0] and len(encoded) == 7


def test_an_interrupted_run_goes_on(tmp_path, encoded):
    scans, encoded.limit = write_scans(tmp_path / "scans", range(10)), 9
    assert label(scans) == 130
    encoded.limit = 1000
    assert label(scans)["file"].nunique() == 10 and len(encoded) == 10


def test_each_figure_has_its_rows_in_the_scans_own_pixels(tmp_path, encoded):
    with_blobs(SHEET, (2000, 2400)).save(tmp_path / "sheet.jpg")
    scan = reader.Scan(file="sheet", location=str(tmp_path / "sheet.jpg"))
    reader.ScanReader(reader.SavedModel.load(MODEL), tmp_path).read([scan], whole=False)
    assert [figure.number for figure in scan.figures] == [1, 2, 3, 4, 5, 6]
    assert (
        min(overlap(figure.box, box) for figure, box in zip(scan.figures, SHEET, strict=True)) > 0.8
    )
    whole = label(tmp_path / "sheet.jpg", "--whole")
    assert set(zip(whole["figure"], whole["box"], strict=True)) == {(1, "0,0,2000,2400")}


def test_a_sheet_past_the_limit_is_refused_before_it_is_encoded(tmp_path, encoded, monkeypatch):
    monkeypatch.setattr(reader, "MAX_FIGURES", 5)
    with_blobs(SHEET, (2000, 2400)).save(write_scans(tmp_path / "scans", [0]) / "sheet.jpg")
    assert "limit of 5 figures" in label(tmp_path / "scans")["problem"].dropna().item()
    assert len(encoded) == 1
