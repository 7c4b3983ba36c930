"""The starter model that the package holds, with the real encoder from Hugging Face."""

import subprocess
import sys
import textwrap
import zipfile

import pandas as pd
import pyarrow.parquet as pq
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect
from workflows import ROOT

import zice
from zice.cli.main import main
from zice.config.loading import load_config
from zice.config.study import STARTER
from zice.labelling.judge import NO_ANIMAL_FOUND
from zice.labelling.model import SavedModel
from zice.ranks import LEVELS

KINGFISHERS = (
    105,
    105,
    605,
    601,
)  # Gould's plate, among foliage, in the picture of the review page
PROSE = (
    "We left the harbour early in the morning, and by noon had lost sight of the town. The wind "
    "held for three days, during which little happened that deserves to be written down. "
)


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    """A folder in which a real plate and a page of text were labelled without `--model`."""
    folder = tmp_path_factory.mktemp("starter")
    (folder / "scans").mkdir()
    Image.open(ROOT / "docs/images/review.png").crop(KINGFISHERS).save(folder / "scans/bird.png")
    text = Image.new("RGB", (700, 1000), (245, 238, 220))
    ImageDraw.Draw(text).text((60, 60), textwrap.fill(PROSE * 12, 62), "black", font_size=20)
    text.save(folder / "scans/text.png")
    options = [f"--output={folder}/labels.csv", f"--review={folder}/review"]
    assert main(["label", f"{folder}/scans", *options, f"--cache={folder}/cache"]) == 0
    return folder


def test_a_real_plate_is_named_and_a_page_of_text_is_not(labelled):
    labels = pd.read_csv(labelled / "labels.csv")
    bird, text = labels.drop_duplicates("file").to_dict("records")
    assert (bird["content"], bird["class"], bird["family"]) == ("animal", "Aves", "Alcedinidae")
    assert bird["safe_rank"] in LEVELS[1:] and bird["safe_taxon"] == bird[bird["safe_rank"]]
    assert (text["content"], text["withheld"]) == ("text", NO_ANIMAL_FOUND)
    assert pd.isna(text["safe_taxon"]) and pd.isna(text["species"])

    assert main(["export", f"{labelled}/labels.csv", f"--output={labelled}/dwc.csv"]) == 0
    assert pd.read_csv(labelled / "dwc.csv")["scientificName"].tolist() == [bird["safe_taxon"]]


def test_the_review_page_links_to_exemplars_and_shows_a_scan_without_an_animal(labelled, page):
    page.goto((labelled / "review/index.html").as_uri())
    page.click(".tile:has-text('bird.png')")
    expect(page.locator("#known .remote").first).to_be_visible()
    expect(page.locator("#known img")).to_have_count(0)

    page.click("#back")
    if not page.locator(".tile:has-text('text.png')").count():
        page.click(".entry:has-text('Scans without a figure')")
    page.click(".tile:has-text('text.png')")
    expect(page.locator("#safe .none")).to_be_visible()
    expect(page.locator("#safe button, #shortlist button")).to_have_count(0)


def test_the_starter_is_small_holds_no_images_and_reaches_every_family():
    assert sum(file.stat().st_size for file in STARTER.iterdir()) <= 20_000_000
    kinds = {".md", ".json", ".csv", ".parquet", ".npy", ".npz", ".safetensors"}
    assert {file.suffix for file in STARTER.iterdir()} <= kinds
    for table in STARTER.glob("*.parquet"):
        assert not any("binary" in str(kind) for kind in pq.read_schema(table).types)
    starter, config = SavedModel.load(STARTER), load_config()
    assert starter.encoder == config.encoders[config.models["best"].encoder]
    assert (
        len(starter.fitted.species) > 20_000 and starter.fitted.species["family"].nunique() > 4000
    )
    assert starter.fitted.exemplars.table[["credit", "licence", "url"]].notna().all(axis=None)


def test_the_wheel_holds_the_starter(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    packed = zipfile.Path(next(tmp_path.glob("*.whl")), "zice/starter/")
    assert {file.name for file in packed.iterdir()} == {file.name for file in STARTER.iterdir()}


def test_real_images_without_an_animal_and_real_pages_with_one(shared_data, labelled):
    starter = zice.Model(cache=labelled / "cache")

    def first_rows(listing, chosen):
        files = [listing.parent / file for file in chosen(pd.read_csv(listing))["file"]]
        return zice.label(files, starter, top=1)

    # The starter has learnt from these, but not from the whole pages below.
    others = first_rows(shared_data / "not_animals/images.csv", lambda table: table[::25])
    assert others["safe_taxon"].isna().all() and {"plant", "other"} <= set(others["content"])
    assert (others["content"] == "animal").sum() <= 1
    birds = first_rows(shared_data / "pages/pages.csv", lambda t: t[t["source"] == "audubon_birds"])
    assert len(birds) > 3 and (birds["class"] == "Aves").all() and birds["safe_taxon"].notna().all()
