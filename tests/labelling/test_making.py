"""Model folders made by direct calls: made-up features, and names that a tiny encoder reads."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from zoo import SPECIES, backbone_of, exemplars_of, features_of, plates_of, write_tiny_clip

from zice.cli.main import main
from zice.config.encoders import Encoder
from zice.config.loading import load_config
from zice.config.models import Tree
from zice.config.study import SavedModelSettings
from zice.embeddings.text_tower import TextTower
from zice.errors import ZiceError
from zice.labelling.building import own_exemplars, wide_candidates, with_inherited
from zice.labelling.candidates import choose_candidates
from zice.labelling.judge import UNCALIBRATED, Judge
from zice.labelling.making import ModelMaker
from zice.labelling.model import SavedModel
from zice.labelling.starter import pack_starter
from zice.ranks import LINEAGE

ENCODER = Encoder(model="tiny", library="open_clip", precision="float32")
# The base knows one species of each genus of birds, and every species of mammal and insect.
BASE_PLATES = np.repeat([*range(0, 32, 4), *range(32, 96)], 3)
BIRDS, OTHERS = np.arange(16), np.arange(32, 96)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("making")
    write_tiny_clip(folder / "weights")
    return folder


def make(home, folder, own, species=SPECIES, encoder=ENCODER, start_from=None, **settings):
    (folder / "model").mkdir()
    ModelMaker(
        tree=Tree(sources=["hierarchy", "photographs", "names"]),
        settings=SavedModelSettings(start_from=start_from, **settings),
        encoder=encoder,
        weights=home / "weights",
        backbone=backbone_of(species, folder / "backbone.parquet"),
        cache=home / "cache",
    ).make(own, 0.9, False, folder / "model")
    return SavedModel.load(folder / "model")


@pytest.fixture(scope="module")
def base(home):
    return make(home, home, exemplars_of(BASE_PLATES), wide_candidates=True)


def accuracy(model, labels):
    labels = np.repeat(labels, 5)
    candidates = model.fitted.ranker.candidates(model.fitted.species)
    first = candidates.scores(features_of(labels, seed=9)).argmax(axis=1)
    return (candidates.table["species"].to_numpy()[first] == SPECIES["species"][labels]).mean()


def test_wide_candidates_reach_every_family_and_every_large_genus(tmp_path):
    species = SPECIES.assign(english=SPECIES["species"].where(SPECIES.index < 3))
    large = species.loc[[4] * 20].assign(species=[f"Berus {'a' * n}x" for n in range(1, 21)])
    species = pd.concat([species, large])
    chosen = wide_candidates(backbone_of(species, tmp_path / "backbone.parquet"))
    assert set(chosen["family"]) == set(species["family"])
    assert set(species["species"][:3]) < set(chosen["species"])
    assert (chosen["genus"] == "Berus").sum() == 1 and len(chosen) == 3 + 1 + 15


@pytest.mark.parametrize("taxonomy", ["same", "other", "small"])
def test_a_collection_learns_its_own_species_and_spoils_no_others(home, base, tmp_path, taxonomy):
    species = SPECIES
    if taxonomy != "same":
        # It lacks every fourth species, has no class for birds, and moves a genus.
        species = SPECIES.replace({"Aves": None}).replace({"family": {"Baridae": "Novidae"}})
        species.loc[species["genus"] == "Darus", "family"] = "Altridae"
    own = exemplars_of(np.repeat(BIRDS, 3), seed=1, species=species)
    listed = {"same": SPECIES.index, "other": SPECIES.index.difference(range(35, 128, 4))}
    species = species.loc[listed.get(taxonomy, BIRDS)]
    added = make(home, tmp_path, own, species, start_from=base.folder)

    assert accuracy(base, BIRDS) <= 0.25 and accuracy(added, BIRDS) > 0.7
    assert accuracy(added, OTHERS) > accuracy(base, OTHERS) - 0.05 > 0.65
    candidates = added.fitted.species
    assert set(base.fitted.species["species"]) < set(candidates["species"])
    assert candidates["species"].is_unique
    assert candidates[list(LINEAGE)].drop_duplicates()["genus"].is_unique
    assert set(candidates["species"]) <= set(added.backbone.names())
    assert "48 plates added to another" in added.summary[0]
    assert "On 48 of your own plates" in added.summary[-1]


def test_a_packed_model_loses_its_images_and_encoder_but_scores_the_same(home, tmp_path):
    photographs, plants = plates_of(BIRDS, seed=2), plates_of(OTHERS, seed=3)
    plants = plants[0][["digest", "source", "reviewed"]], plants[1]
    own = exemplars_of(np.tile(BIRDS, 7), photograph=photographs, not_animal=plants)
    table = own.table.assign(thumbnail=b"a picture", credit="Gould", licence="CC0")
    full = make(home, tmp_path, replace(own, table=table))
    pack_starter(full.folder, "A note.", tmp_path / "packed")

    packed = SavedModel.load(tmp_path / "packed")
    assert "thumbnail" not in packed.fitted.exemplars.table
    assert not (packed.folder / "encoder").exists()
    assert "Gould" in (packed.folder / "README.md").read_text()
    assert set(packed.backbone.names()) == set(full.backbone.names()) >= set(SPECIES["species"])
    first, second = (list(Judge(m.fitted, None, 3, 0.9)(own.features)) for m in (full, packed))
    assert first == second


def test_a_base_with_another_encoder_is_refused(home, base, tmp_path):
    encoder = ENCODER.model_copy(update={"view": "native"})
    with pytest.raises(ZiceError, match="another encoder"):
        make(home, tmp_path, exemplars_of(BIRDS), encoder=encoder, start_from=base.folder)


def test_a_run_may_not_replace_the_model_that_it_adds_to(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results/museum/model").mkdir(parents=True)
    config = {"illustrations": {"path": "."}, "gbif": {"use": "dump"}}
    config["saved_model"] = {"start_from": "results/museum/model"}
    assert load_config(config | {"name": "second"}).saved_model.start_from.name == "model"
    with pytest.raises(ZiceError, match="would replace that model"):
        load_config(config | {"name": "museum"})


def odd_collection(oddity):
    labels = {"one plate": [0], "few": BIRDS}.get(oddity, np.arange(128))
    species = SPECIES.copy()
    if oddity == "gaps":
        species.loc[:31, "order"] = species.loc[16:63, "family"] = None
    plates, features = plates_of(np.array(labels), species=species)
    if oddity == "no source":
        plates["source"] = None
    if oddity == "mostly genera":
        plates.loc[3:, "species"] = None
    return own_exemplars({"plate": (plates, features)}), species


@pytest.mark.parametrize("oddity", ["one plate", "few", "mostly genera"])
def test_too_few_plates_give_a_shortlist_but_no_safe_answer_and_say_why(home, tmp_path, oddity):
    model = make(home, tmp_path, *odd_collection(oddity))
    assert "no safe answers: fewer than 100" in model.summary[-1]
    verdicts = list(Judge(model.fitted, None, 1, 0.5)(features_of(np.arange(128))))
    animals = [verdict for verdict in verdicts if verdict.content == "animal"]
    assert animals and not any(verdict.safe_taxon for verdict in verdicts)
    assert all(verdict.withheld == UNCALIBRATED and verdict.shortlist for verdict in animals)


@pytest.mark.parametrize("oddity", ["no source", "gaps"])
def test_with_one_plate_a_species_no_left_out_plate_is_named_right(home, tmp_path, oddity):
    model = make(home, tmp_path, *odd_collection(oddity))
    quality = pd.read_csv(model.folder / "quality.csv", index_col="group")
    assert quality.loc["all animals", ["images", "first_species"]].tolist() == [128, 0]
    assert quality.loc["other insects", "first_family"] > 80
    assert (quality.loc["mammals", "first_family"] == 0) == (oddity == "gaps")


@pytest.mark.parametrize("choice", [("Nerus", None), (None, SPECIES["species"][116:120])])
def test_congeners_without_a_picture_do_not_tie(home, base, choice):
    asked = []

    def encode(prompts):
        asked.extend(prompts)
        return TextTower(base.weights, ENCODER, home / "cache")(prompts)

    chosen = choose_candidates(base, *choice, encode)
    assert sorted(chosen.table["species"]) == SPECIES["species"][116:120].tolist()
    assert len(set(chosen.scores(features_of([116]))[0])) == 4
    assert len(asked) == 4 - base.fitted.species["genus"].eq("Nerus").sum()


def test_a_narrowed_choice_keeps_the_order_of_the_default_one(home, tmp_path):
    (first := tmp_path / "first").mkdir()
    in_english = SPECIES.assign(english=SPECIES["species"].where(SPECIES.index % 2 == 0))
    named = make(home, first, exemplars_of(BIRDS, species=in_english), in_english)
    added = make(home, tmp_path, exemplars_of(BIRDS[:1], seed=1), start_from=named.folder)
    added.fitted.ranker.names.weights["has_english"] = 3.0
    choices = added.fitted.ranker.candidates(added.fitted.species)
    scores = [
        pd.Series(chosen.scores(features_of([0]))[0], chosen.table["species"]).sort_index()
        for chosen in (choices, choose_candidates(added, None, SPECIES["species"][BIRDS], None))
    ]
    pd.testing.assert_series_equal(*scores)


@pytest.mark.parametrize(
    "typed",
    ["darus quixoticus", "Darus  Quixoticus L. ", "Darus (Darus) quixoticus", "DARUS QUIXOTICUS"],
)
def test_a_new_species_as_people_type_it(home, base, typed):
    chosen = choose_candidates(
        base, None, [typed, "Nullus"], TextTower(base.weights, ENCODER, home)
    )
    assert chosen.table["species"].tolist() == ["Darus quixoticus"]


def test_a_species_that_the_backbone_lacks_is_placed_by_its_genus_and_exported(
    base, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    # A random encoder cannot tell what an image shows.
    monkeypatch.setattr(
        type(base.fitted.content), "animal_odds", lambda _, rows: np.ones(len(rows))
    )
    Image.radial_gradient("L").save("scan.png")
    (tmp_path / "list.txt").write_text("Darus quixoticus Smith, 1900\nBarus albus\nNullus novus\n")
    model = f"--model={base.folder}"
    assert main(["label", "scan.png", model, "--candidates=list.txt", "--output=labels.csv"]) == 0
    families = pd.read_csv("labels.csv", index_col="species")["family"].to_dict()
    assert families == {"Darus quixoticus": "Caridae", "Barus albus": "Baridae"}

    (tmp_path / "decisions.csv").write_text("scan,name\nscan.png,Darus quixoticus\n")
    assert main(["export", "labels.csv", model, "--decisions=decisions.csv", "--output=d.csv"]) == 0
    exported = pd.read_csv("d.csv")[["scientificName", "taxonRank", "class"]]
    assert exported.to_numpy().tolist() == [["Darus quixoticus", "species", "Mammalia"]]


def test_another_scan_of_an_inherited_plate_counts_once(base, tmp_path):
    inherited = base.fitted
    table, features = inherited.exemplars.table.iloc[[0, 3]], inherited.exemplars.features[[0, 3]]
    # The first is a copy in another file; the second is another picture of its species.
    own = own_exemplars({"plate": (table.assign(digest=["a", "b"]), features * [[1], [-1]])})
    backbone = backbone_of(SPECIES, tmp_path / "backbone.parquet")
    joined = with_inherited(own, inherited, backbone).table
    assert table["digest"].isin(joined["digest"]).tolist() == [False, True]
