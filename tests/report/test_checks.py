"""The lists of plates to check, on a made-up collection with every kind of trouble."""

import pandas as pd
import pytest

from zice.config.config import Config
from zice.report.html.exhibit import Exhibit
from zice.report.results import Results
from zice.report.sections.checks import checks_section

COLUMNS = ["source", "credit", "licence", "url", "notes", "problem", "other_names", "engraving"]
DOUBT = {"name": "Pica pica", "rank": "class", "labelled_taxon": "Aves", "probability": 1.0}
DOUBT |= {"suggested_taxon": "Insecta", "suggested_species": "Aglais io"}


@pytest.fixture
def checked(tmp_path):
    """The section's sentences and its exhibits, for plates with these problems and notes."""

    def run(troubles, doubted=0):
        plates = pd.DataFrame([{}] * 50 + troubles).reindex(columns=COLUMNS).astype("str")
        names = [f"{number}.jpg" for number in plates.index]
        plates = plates.assign(file=names, digest=names, name="Pica pica", species="Pica pica")
        plates["outcome"] = "accepted"
        plates["split"] = pd.Series("train", plates.index).where(plates["problem"].isna())
        files = {name: tmp_path / f"{name}.parquet" for name in ("illustrations", "images")}
        plates.to_parquet(files["illustrations"])
        plates.assign(path=str(tmp_path / "moved.jpg")).to_parquet(files["images"])
        files |= {name: tmp_path / f"{name}.csv" for name in ("to_check", "mislabelled")}
        files["to_check"].write_text("name,file\n")
        plates[["file"]].assign(**DOUBT)[:doubted].to_csv(files["mislabelled"], index=False)
        blocks = checks_section(Results(Config(), files | {"model": tmp_path})).blocks
        said = " ".join(block for block in blocks if isinstance(block, str))
        return said, {block.name: block for block in blocks if isinstance(block, Exhibit)}

    return run


def test_a_clean_collection_has_nothing_to_check(checked):
    said, exhibits = checked([])
    assert not exhibits
    for words in ("No plate was left out", "no name to check", "No caption", "not been tested"):
        assert words in said


def test_each_reason_has_its_remedy_and_a_rare_one_is_shown(checked):
    unmatched = {"problem": "the name is unmatched"}
    troubles = [{"problem": f"a copy of {number}.jpg"} for number in range(40)] + [unmatched] * 100
    troubles += [
        unmatched | {"notes": "excluded by a correction"},
        {"problem": "the file is empty"},
    ]
    _, exhibits = checked(troubles)
    reasons = exhibits["not-used"].values
    assert reasons["Plates"].tolist() == [100, 40, 1, 1]
    assert "today's name" in reasons["What to do"]["the name is unmatched"]
    assert reasons["What to do"]["excluded by a correction"].startswith("Nothing")
    assert reasons["What to do"]["the file is empty"].startswith("Mend or replace the file")
    whys = [card.facts["Why"] for card in exhibits["left-out"].cards]
    assert "the file is empty" in whys[:4] and sum("a copy" in why for why in whys) == 1
    assert len(exhibits["left-out"].rows) == 142


def test_all_doubted_captions_are_exported_even_if_their_images_have_moved(checked, tmp_path):
    doubted = checked([], doubted=45)[1]["mislabelled"]
    doubted.save(tmp_path / "report", "")
    assert len(doubted.cards) < len(pd.read_csv(tmp_path / "report/mislabelled.csv")) == 45
    assert doubted.cards[0].facts["Looks like"] == "Insecta (99%)" and not doubted.cards[0].picture
