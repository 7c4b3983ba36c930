"""Old names resolved with their pictures, in a kingdom whose every genus has the same epithets."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pyarrow import Table
from zoo import SPECIES, backbone_of, exemplars_of, features_of, plates_of

from zice.cli.main import main
from zice.config.loading import load_config
from zice.config.models import Tree
from zice.dataset.inferred import open_plates, recovered, with_inferred
from zice.dataset.selection import UNNAMED, fold_engravings, name_problems
from zice.errors import ZiceError
from zice.labelling.building import own_exemplars, species_table
from zice.labelling.listing import list_scans
from zice.labelling.old_names.checklist import counts, names_to_check
from zice.labelling.old_names.measure import cross_fitted, figures
from zice.labelling.old_names.resolver import Resolver
from zice.labelling.recipe import Recipe
from zice.ranks import LEVELS
from zice.storage.tables import to_csv
from zice.taxonomy.backbone import write_backbone
from zice.taxonomy.corrections import apply_corrections, read_corrections
from zice.taxonomy.matching import match_names
from zice.taxonomy.old_names.answers import only_suggested
from zice.taxonomy.old_names.choice import packaged_weights
from zice.taxonomy.old_names.index import NameIndex
from zice.taxonomy.old_names.options import find_options

KNOWN = np.repeat(np.arange(128), 2)
HOMONYM = "Duplex major"
TAXA = ["species", "kingdom", *LEVELS[:-1], "english"]


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    path = tmp_path_factory.mktemp("old") / "backbone.parquet"
    made = backbone_of(SPECIES, path, [("one", "Barus major"), ("two", "Norus major")])
    table = pd.read_parquet(path).replace({"name": {"one": HOMONYM, "two": HOMONYM}})
    return write_backbone([Table.from_pandas(table)], made.version, path)


def resolved(backbone, names, labels, known=KNOWN):
    asked = pd.DataFrame({"name": names, "source": None}, dtype="str")
    resolver = Resolver(backbone, exemplars_of(known), None, Tree())
    return resolver.resolve(asked, features_of(labels, 7, 0.3), packaged_weights("pictures"))


def test_the_picture_chooses_among_an_epithets_species_and_among_homonyms(backbone):
    labels = [0, 64, 1, 125]
    found = resolved(backbone, ["Vetus alba", "Vetus alba", HOMONYM, HOMONYM], labels)
    assert found["species"].tolist() == SPECIES["species"][labels].tolist()
    assert found["probability"].between(0.8, 1).all()
    assert "Barus albus" in found["reason"][0] and HOMONYM in found["reason"][2]


def test_no_species_is_given_where_none_fits(backbone):
    names = ["Barus ignotus", "Vetus ignotus", "Barus albus x Barus major", ""]
    found = resolved(backbone, names, [0] * 4)
    assert found["species"].isna().all()
    assert found["family"].fillna("").tolist() == ["Baridae", "", "", ""]


def test_a_book_shows_what_its_genus_means_but_a_name_never_vouches_for_itself(backbone):
    def backed(name, source):
        asked = pd.DataFrame({"name": ["Vetus albus"], "source": "ours"})
        book = SPECIES.iloc[[5]].assign(name=name, source=source)
        options = find_options(asked, NameIndex.read(backbone), book)
        taxa = options.taxa.iloc[options.pairs["taxon"][options.terms["book.genus"] > 0]]
        return set(taxa["species"].dropna())

    assert backed("Vetus major", "ours") == {"Berus albus"}
    assert backed("Vetus major", "theirs") == backed("Vetus alba L.", "ours") == set()


def test_too_few_plates_give_suggestions_only(backbone):
    found = resolved(backbone, ["Barus alba"], [0], known=np.arange(20))
    assert found["rank"].isna().all() and found["likeliest"].tolist() == ["Barus albus"]


def test_the_trial_gains_from_other_plates_and_never_from_a_plates_own(tmp_path):
    labels = np.arange(128)
    letters = np.random.default_rng(0).choice(list("adgovxz"), (len(labels), 9))
    old = pd.Series([f"Q{''.join(row)}" for row in letters]) + SPECIES["species"].str[5:]
    hidden = backbone_of(SPECIES, tmp_path / "b.parquet", zip(old, SPECIES["species"], strict=True))
    plates, features = plates_of(np.append(labels, np.random.default_rng(0).choice(labels, 256)))
    asked = plates[: len(labels)].assign(name=old)

    def trial(features):
        exemplars = own_exemplars({"plate": (plates, features)})
        cases = Resolver(hidden, exemplars, None, Tree(), asked).cases(asked, features)
        return figures(cases, cross_fitted(cases))

    honest = trial(features)
    assert honest["top3"] > 90 and honest["coverage"] > 30 and honest["precision"] > 85
    # Shuffled, a picture says nothing of its species unless it is its own evidence.
    blind = trial(np.random.default_rng(0).permutation(features))
    assert blind["top3"] < 25 and blind["coverage"] == 0


@pytest.fixture(scope="module")
def collection(backbone):
    """A matched plate, its reprint, two copies, a homonym's two, and an excluded plate."""
    names = [
        "Barus albus",
        "Vetus albus",
        "Vetus rufus",
        "Vetus rufus",
        HOMONYM,
        HOMONYM,
        "Vetus x",
    ]
    plates = match_names(names, backbone).assign(
        file=[f"{n}.jpg" for n in range(7)], engraving=list("aabbcde"), source="book"
    )
    plates["split"] = pd.Series(["test"], dtype="str")
    plates["problem"] = ("the name is " + plates["outcome"]).where(plates["split"].isna())
    plates.loc[6, "notes"] = "excluded by a correction"
    asked = open_plates(plates)
    found = resolved(backbone, asked["name"].tolist(), [0, 67, 67, 1, 125]).set_axis(asked.index)
    return plates, found


def test_inferred_plates_are_marked_count_once_and_leave_the_split_alone(collection):
    plates, found = collection
    marked = with_inferred(plates, found)
    assert marked["split"].equals(plates["split"])
    assert marked["outcome"].tolist() == ["accepted", *["inferred"] * 5, "unmatched"]
    assert marked["problem"][1] == "a copy of 0.jpg"
    assert recovered(marked)["engraving"].tolist() == ["b", "c", "d"]
    assert "1 were used" in counts(marked) and "3 were recovered" in counts(marked)
    assert recovered(with_inferred(plates, only_suggested(found))).empty


def test_unnamed_scans_are_neither_names_to_check_nor_plates_left_out(backbone):
    plates = match_names(["", "Vetus y", "Vetus x", ""], backbone).assign(
        file=[*(f"book.pdf#page={n}" for n in (1, 2, 3)), "a.jpg"],
        problem=pd.Series(dtype="str"),
        split=pd.Series(dtype="str"),
    )
    plates["problem"] = name_problems(plates, follow_synonyms=True)
    assert open_plates(plates)["file"].tolist() == ["book.pdf#page=2", "book.pdf#page=3"]
    assert counts(plates).startswith("Of 2 plates") and "2 were left out" in counts(plates)
    assert counts(plates).endswith("gives no name (2).")


def test_an_unnamed_scan_is_no_rival_to_the_name_that_a_review_gave_it(backbone):
    plates = match_names(["", "Vetus x"], backbone).assign(
        file="a.jpg", digest="a", engraving="a", reviewed=[False, True], problem=[UNNAMED, None]
    )
    assert fold_engravings(plates)["other_names"].isna().all()


def test_the_list_to_check_works_as_the_corrections_table(collection, backbone, tmp_path):
    plates, found = collection
    marked = with_inferred(plates, found)
    listed = names_to_check(marked, found, backbone)
    assert listed.set_index("name")["plates"]["Vetus rufus"] == 2 and len(listed) == 4
    (tmp_path / "checked.csv").write_text(to_csv(listed))
    corrections = read_corrections(tmp_path / "checked.csv")
    corrected = apply_corrections(plates[["name", *TAXA]], plates["file"], corrections, backbone)
    assert corrected["species"][:6].tolist() == SPECIES["species"][[0, 0, 67, 67, 1, 125]].tolist()


def test_inferred_plates_train_but_are_never_asked_and_leave_with_their_book():
    plates, features = plates_of(np.append(np.repeat(np.arange(60), 2), 100))
    plates["outcome"] = ["accepted"] * 120 + ["inferred"]
    exemplars = own_exemplars({"plate": (plates, features)})
    recipe = Recipe(exemplars, species_table(exemplars, []), Tree(stacking=False), None, None)
    assert recipe.asked.tolist() == [True] * 120 + [False]
    own_fold = recipe.folds[0]  # the first plate is of the same book
    for fold in set(recipe.folds):
        candidates = set(recipe.fit(recipe.folds != fold).species["species"])
        assert (SPECIES["species"][100] in candidates) == (fold != own_fold)


def test_a_scan_listed_twice_is_labelled_once_and_loses_no_cell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.jpg").touch()
    Path("scans.csv").write_text("file;name;shelf\na.jpg;Mus rattus;1\n./a.jpg;;2\na.jpg;;1\n")
    (scan,), _ = list_scans("scans.csv", tmp_path)
    assert (scan.location, scan.record) == ("a.jpg", {"name": "Mus rattus", "shelf": "1; 2"})


def test_label_takes_a_catalogue(finished_run, model, tmp_path, capsys, page):
    plates = pd.read_csv(finished_run / "data/illustrations.csv").set_index("name")
    lion = finished_run / "data" / plates["file"][["Felis leo"]].iloc[0]
    table = pd.DataFrame({"File": [lion, "lost.jpg"], "Name": ["Felis leo", "Corvus corax"]})
    table.assign(Shelf=["01", "02"], Genus="x").to_csv(tmp_path / "scans.csv", index=False)
    arguments = ["label", f"{tmp_path}/scans.csv", f"--model={model}", "--top=1"]
    assert main([*arguments, f"--output={tmp_path}/labels.csv", f"--review={tmp_path}/page"]) == 0
    page.goto((tmp_path / "page/index.html").as_uri())
    page.click("#start")
    assert page.inner_text("#caption .latin") == "Panthera leo"
    assert "Captioned Felis leo" in page.inner_text("#caption")
    labels = pd.read_csv(tmp_path / "labels.csv", dtype=str)
    assert list(labels)[-5:] == ["withheld", "caption", "caption_species", "shelf", "given_genus"]
    assert labels["caption"].tolist() == ["Felis leo", "Corvus corax"]
    assert labels["caption_species"].dropna().tolist() == ["Panthera leo"]
    assert labels["shelf"].tolist() == ["01", "02"] and labels["problem"].notna()[1]

    table.assign(File=lion).to_csv(tmp_path / "scans.csv", index=False)
    assert main([*arguments, f"--output={tmp_path}/labels.csv"]) == 1
    assert "more than one name" in capsys.readouterr().err


def test_a_run_lists_and_shows_the_names_to_check(finished_run):
    results = finished_run / "results/museum"
    listed = pd.read_csv(results / "names_to_check.csv").set_index("name")
    assert listed["suggestions"]["Conus striatis"].startswith("Conus striatus")
    assert (results / "report/pictures/names-to-check-1.jpg").exists()
    assert "inferred" not in set(
        pd.read_parquet(results / "study/illustrations.parquet")["outcome"]
    )


def test_the_list_itself_is_refused_as_the_corrections_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results/museum").mkdir(parents=True)
    (listed := tmp_path / "results/museum/names_to_check.csv").touch()
    taxonomy = {"backbone": str(listed), "corrections": str(listed)}
    with pytest.raises(ZiceError, match="name a copy"):
        load_config({"name": "museum", "illustrations": {"path": "."}, "taxonomy": taxonomy})
