"""Search and the Python API, with the small models of tests/formats."""

import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scenes import with_blobs
from workflows import ROOT

import zice
from zice.cli.main import main
from zice.demo.collection import demo_lineages
from zice.demo.drawing import Traits, draw_animal, seeded
from zice.labelling.judge import Judge, Verdict

READS_TEXT, READS_NONE = ROOT / "tests/formats/2/model", ROOT / "tests/formats/1/model"


@pytest.fixture(scope="module")
def scans(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scans")
    for number, lineage in enumerate(demo_lineages()[::20][:4]):
        drawn = draw_animal(Traits.of(lineage), (255, 255, 255), seeded("scan", number))
        drawn.save(folder / f"{number}.png")
    return folder


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    return zice.Model(READS_TEXT, cache=tmp_path_factory.mktemp("cache"))


def search(*arguments, model=READS_TEXT):
    return main(["search", *map(str, [*arguments, "--whole", "--model", model])])


def test_words_rank_the_figures_by_open_clip_s_cosine(scans, loaded):
    import open_clip

    name = f"local-dir:{READS_TEXT}/encoder"
    network = open_clip.create_model_from_pretrained(name)[0].eval()
    words = network.encode_text(open_clip.get_tokenizer(name)(["an owl"]), normalize=True)[0]
    figures, features = zice.embed(scans, loaded, whole=True)
    expected = pd.Series(features @ words.detach().numpy(), figures["file"]).nlargest(3)
    found = zice.search(scans, loaded, text="an owl", top=3, whole=True)
    assert list(found)[:6] == ["file", "figure", "position", "score", "digest", "box"]
    assert found["file"].tolist() == expected.index.tolist()
    assert found["position"].tolist() == [1, 2, 3]
    np.testing.assert_allclose(found["score"], expected, atol=1e-5)


def test_the_command_finds_a_copy_and_carries_its_record(scans, tmp_path, caplog):
    rows = [f"{scans}/{n}.png,Corvus corax,Laid {n},{n}" for n in range(5)]
    (tmp_path / "list.csv").write_text("\n".join(["file,name,paper,score", *rows]))
    Image.open(scans / "2.png").save(tmp_path / "copy.bmp")
    output, gallery = tmp_path / "found.csv", tmp_path / "gallery"
    given = [tmp_path / "list.csv", "--like", tmp_path / "copy.bmp", "--output", output]
    assert search(*given, "--review", gallery) == 0
    found = pd.read_csv(output)
    assert len(found) == 4 and found["score"].is_monotonic_decreasing
    first = found.iloc[0]
    assert first["file"] == f"{scans}/2.png" and first["score"] == pytest.approx(1, abs=1e-4)
    assert first[["caption", "paper", "given_score"]].tolist() == ["Corvus corax", "Laid 2", 2]
    assert "1 of 5 scans could not be read" in caplog.text and "4.png" in caplog.text
    assert (gallery / "index.html").exists()

    output.write_text("my notes")
    assert search(*given) == 1 and output.read_text() == "my notes"


def test_the_gallery_shows_each_figure_found_on_a_sheet_without_an_animal(tmp_path, monkeypatch):
    monkeypatch.setattr(Judge, "__call__", lambda _, rows: [Verdict(content="plant") for _ in rows])
    boxes = [(80 + 380 * (n % 2), 80 + 300 * (n // 2), 240, 180) for n in range(6)]
    with_blobs(boxes).save(sheet := tmp_path / "sheet.png")
    given = [sheet, "--like", sheet, "--model", READS_TEXT, "--output", tmp_path / "found.csv"]
    assert main(["search", *map(str, given), f"--review={tmp_path}/gallery"]) == 0
    found = pd.read_csv(tmp_path / "found.csv")
    data = json.loads((tmp_path / "gallery/data.js").read_text().partition("=")[2].strip(";\n"))
    shown = [place + 1 for place, _ in data["ranking"]["scores"]]
    assert shown == found["figure"].tolist() and len(set(shown)) == 6


def test_a_model_that_reads_no_text_says_so_and_still_finds_the_like(scans, capsys):
    assert search(scans, "--text", "owl", model=READS_NONE) == 1
    assert "cannot search by text" in capsys.readouterr().err
    assert search(scans, "--like", scans / "1.png", "--top", 1, model=READS_NONE) == 0
    assert pd.read_csv(io.StringIO(capsys.readouterr().out))["file"].tolist() == [f"{scans}/1.png"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({}, "either"),
        ({"text": "owl", "like": Image.new("L", (9, 9))}, "either"),
        ({"text": " ?"}, "no word"),
        ({"text": "owl", "top": 0}, "1 or more"),
        ({"like": Image.new("L", (99, 99), 255)}, "example image 1 has no figure"),
        ({"like": np.zeros((9, 9))}, "a path or a PIL image"),
        ({"like": []}, "empty"),
    ],
)
def test_a_query_that_cannot_be_answered_is_refused(query, message, scans, loaded):
    with pytest.raises(zice.ZiceError, match=message):
        zice.search(scans, loaded, whole=True, **query)


def test_a_pil_image_is_labelled_as_its_file_is(scans, loaded, tmp_path):
    image = Image.open(scans / "0.png")
    sideways = image.transpose(Image.Transpose.ROTATE_90)
    sideways.getexif()[0x0112] = 6  # the orientation tag, as a camera sets it
    given = [scans / "0.png", image, sideways, image.convert("RGBX")]
    labels = zice.label(given, loaded, top=1, whole=True)
    assert labels["file"].tolist() == [f"{scans}/0.png", *(f"image {n}" for n in range(2, 5))]
    assert labels["species"].nunique() == labels["box"].nunique() == 1
    np.testing.assert_allclose(labels["probability"], labels["probability"][0], rtol=0.02)
    (inks := image.convert("CMYK")).save(tmp_path / "inks.tif")
    features = zice.embed([inks, tmp_path / "inks.tif"], loaded, whole=True).features
    np.testing.assert_allclose(*features, atol=1e-3)


def test_a_loaded_model_follows_each_call_s_options(scans, loaded):
    every = zice.label(scans / "0.png", loaded, top=3, whole=True)["species"].tolist()
    chosen = zice.label(scans / "0.png", loaded, candidates=every[1:], whole=True)["species"]
    assert sorted(chosen) == sorted(every[1:])


def test_a_table_of_labels_is_exported_as_its_file_is(tmp_path):
    kept = ROOT / "tests/formats/2"
    given = {"decisions": kept / "decisions.csv", "model": READS_TEXT}
    files = [kept / "labels.csv", "--decisions", given["decisions"], "--model", READS_TEXT]
    assert main(["export", *map(str, [*files, "--output", tmp_path / "command.csv"])]) == 0
    records = zice.export(pd.read_csv(kept / "labels.csv"), tmp_path / "new/api.csv", **given)
    assert len(records) == 1
    assert (tmp_path / "new/api.csv").read_text() == (tmp_path / "command.csv").read_text()
    (tmp_path / "mine.zip").write_text("mine")
    for output in ("mine.zip", "records.xlsx"):
        with pytest.raises(zice.ZiceError, match=output):
            zice.export(kept / "labels.csv", tmp_path / output, **given)
    assert (tmp_path / "mine.zip").read_text() == "mine"


def test_blank_scans_give_an_empty_table(loaded):
    found = zice.search(Image.new("L", (99, 99), 255), loaded, text="owl")
    assert found.empty and "score" in found


def test_the_package_lists_its_functions_and_loads_nothing_for_that():
    script = "import json, sys, zice; print(json.dumps([dir(zice), list(sys.modules)]))"
    names, modules = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    assert {"Model", "label", "search", "match", "embed", "export"} <= set(names)
    assert not {"numpy", "pandas", "PIL"} & set(modules)
    assert all(getattr(zice, name) for name in names)
