"""The curator's loop: label, review in a browser, export, and train again."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

from zice.cli.main import main

ODD_NAME = "=<b>bold & 'odd'.jpg"


@pytest.fixture(params=["drawn", pytest.param("real", marks=pytest.mark.real_data)])
def scans(request, finished_run, tmp_path):
    if request.param == "real":
        origin = request.getfixturevalue("shared_data") / "plates/gould_birds_of_australia"
    else:
        origin = finished_run / "data/scans"
    (folder := tmp_path / "scans").mkdir()
    for file, name in zip(
        sorted(origin.iterdir()), [ODD_NAME, "b.jpg", "c.jpg", "d.jpg"], strict=False
    ):
        shutil.copyfile(file, folder / name)
    return folder


def test_decisions_survive_a_reload(scans, model, run_copy, page, monkeypatch):
    monkeypatch.chdir(scans)
    assert (
        main(
            [
                "label",
                ".",
                "--model",
                str(model),
                "--output",
                "../labels.csv",
                "--review",
                "../review",
            ]
        )
        == 0
    )
    second = (
        pd.read_csv("../labels.csv").query("file == 'b.jpg' and position == 2")["species"].item()
    )
    tested = (
        pd.read_parquet(run_copy / "results/museum/dataset/classes.parquet")
        .query("split == 'test'")["species"]
        .iloc[-1]
    )

    page.goto((scans.parent / "review/index.html").as_uri())
    expect(page.locator("#file")).to_have_text(ODD_NAME)
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 7
    for keys in (f"c{tested}\n", "2", "cLarid\n", "s"):
        page.keyboard.type(keys)
    page.reload()
    expect(page.locator("#place")).to_have_text("4 of 4; 3 named.")
    expect(page.locator("#decision")).to_have_text("Decision: skipped")
    with page.expect_download() as download:
        page.click("#export")
    download.value.save_as(run_copy / "data/decisions.csv")


def test_filter_and_sort(finished_run, page):
    labels = pd.read_csv(finished_run / "results/museum/labels/labels.csv").query("position == 1")
    page.goto((finished_run / "results/museum/labels/review/index.html").as_uri())
    page.select_option("#sort", "sure")
    surest = page.inner_text("#file")
    page.select_option("#sort", "unsure")
    for _ in labels.index:
        page.keyboard.press("ArrowRight")
    expect(page.locator("#file")).to_have_text(surest)
    page.fill("#taxon", "chordata")
    expect(page.locator("#place")).to_contain_text(
        f"1 of {(labels['phylum'] == 'Chordata').sum()};"
    )
