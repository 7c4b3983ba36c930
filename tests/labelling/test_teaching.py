"""From two people's decisions to one archive and one retrained model."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
from deciding import act, decisions, digest_of, saved
from dwca.read import DwCAReader
from workflows import ROOT, change_config, newly_embedded, planned_jobs, snakemake
from zoo import exemplars_of, plates_of

from zice.arrays import unit_rows
from zice.config.data import Collection
from zice.config.models import Tree
from zice.config.study import STARTER
from zice.images.boxes import Box
from zice.labelling.building import species_table, with_not_animals
from zice.labelling.content import PROMPTS
from zice.labelling.decisions import to_check
from zice.labelling.judge import Verdict
from zice.labelling.model import SavedModel
from zice.labelling.recipe import Recipe
from zice.labelling.rejections import Rejections
from zice.labelling.scans import Figure, Scan
from zice.labelling.withholding import REJECTED, withhold_rejected
from zice.stages.dataset import catalogue, match
from zice.stages.labelling import decisions as merging

STATUS = "http://rs.tdwg.org/dwc/terms/identificationVerificationStatus"
NAME = "http://rs.tdwg.org/dwc/terms/scientificName"


def test_two_people_teach_one_model(run_copy):
    results, scans = run_copy / "results/museum", run_copy / "data/scans"
    labels = pd.read_csv(results / "labels/labels.csv").drop_duplicates("file").set_index("file")
    tested = pd.read_parquet(results / "dataset/classes.parquet").query("split == 'test'")
    tested = tested["species"].iloc[-1]

    def on(number, by, what):
        file = f"data/scans/scan{number}.png"
        seen = labels.loc[file, ["digest", "box", "rotation"]].to_dict()
        return act(by, what, file, file=str(run_copy / file), **seen)

    ours = [on(0, "A", tested), on(1, "A", "Pica pica"), on(2, "A", "Aves"), on(3, "A", "Aves")]
    theirs = [on(1, "B", "Alca torda"), on(2, "B", "Laridae"), on(4, "B", "not an animal")]
    saved(decisions(*ours), run_copy / "data/a/decisions.csv")
    saved(decisions(*theirs), run_copy / "data/b/decisions.csv")
    (scans / "moved").mkdir()
    shutil.move(scans / "scan0.png", scans / "moved/renamed.png")
    shutil.copy(next((run_copy / "data/plates").rglob("*.jpg")), scans / "scan3.png")
    about = {"title": "Drawn animals", "publisher": "A museum", "licence": "CC0"}
    change_config(
        run_copy,
        illustrations={"decisions": ["b/decisions.csv", "a/decisions.csv"]},
        publication=about | {"contact": "data@example.org"},
    )
    assert {"train-best", "model"} <= planned_jobs(run_copy, "all")
    snakemake(run_copy, "export")

    plates = pd.read_parquet(results / "dataset/illustrations.parquet")
    reviewed = plates[plates["reviewed"]]
    assert set(reviewed["name"]) == {tested, "family Laridae"} and newly_embedded(run_copy) == 2
    assert set(reviewed["split"]) == set(plates[plates["species"] == tested]["split"]) == {"train"}
    learnt = pd.read_parquet(results / "model/exemplars.parquet").query("reviewed")
    assert sorted(zip(learnt["digest"].str[:64], learnt["kind"], strict=True)) == sorted(
        [
            (ours[0]["digest"], "plate"),
            (ours[2]["digest"], "plate"),
            (theirs[2]["digest"], "not_animal"),
        ]
    )
    listed = pd.read_csv(results / "decisions_to_check.csv")[["scan", "problem"]]
    assert dict(listed.to_numpy()) == {
        ours[1]["scan"]: to_check.CONFLICT,
        ours[3]["scan"]: to_check.REPLACED,
    }
    relabelled = pd.read_csv(results / "labels/labels.csv")
    assert relabelled[relabelled["digest"] == theirs[2]["digest"]]["safe_taxon"].isna().all()
    with DwCAReader(results / "labels/darwin_core.zip") as archive:
        assert archive.metadata.findtext("dataset/title") == "Drawn animals"
        people = {
            (r.data[NAME], r.data[STATUS]) for r in archive if "machine" not in r.data[STATUS]
        }
    verified = "verified by a person"
    assert people == {(tested, verified), ("Laridae", verified), ("Aves", "disputed")}


def test_a_chosen_homonym_trains_as_chosen(tmp_path):
    scan = ROOT / "tests/formats/2/scan.jpg"
    cells = {"file": str(scan), "digest": digest_of(scan.read_bytes())}
    row = act("A", "Saturnia", rank="genus", lineage="Mollusca > Bivalvia", **cells)
    named, listed, matched = (tmp_path / f"{name}.parquet" for name in "abc")
    table = saved(decisions(row), tmp_path / "d.csv")
    merging.run([table], [], tmp_path, named, tmp_path / "r.parquet", tmp_path / "p.csv")
    catalogue.run("illustrations", Collection(), listed, decisions=[named])
    match.run(listed, STARTER / "backbone.parquet", None, matched)
    assert pd.read_parquet(matched)["family"].tolist() == ["Malletiidae"]


def test_a_rejected_answer_is_not_given_again(tmp_path):
    model = SavedModel.load(shutil.copytree(ROOT / "tests/formats/2/model", tmp_path / "model"))
    random, width = np.random.default_rng(0), model.fitted.exemplars.features.shape[1]
    wrong, unclear, other = unit_rows(random.normal(size=(3, width)).astype("f4"))
    table = pd.DataFrame({"digest": ["a", "b"], "decision": "wrong", "taxon": ["Corvidae", None]})
    Rejections(table, np.array([wrong, unclear])).save(model.folder)
    copy, look_alike = unit_rows(np.array([wrong, unclear]) + other / 3)
    cases = [
        (wrong, "family", "Corvidae", REJECTED),
        (copy, "species", "Pica pica", REJECTED),
        (unclear, "class", "Aves", REJECTED),
        (look_alike, "class", "Aves", REJECTED),
        (wrong, "class", "Aves", None),
        (wrong, "family", "Laridae", None),
        (other, "family", "Corvidae", None),
    ]
    blank = Figure(number=1, box=Box(0, 0, 1, 1), rotation=0, features=other)
    figures = [
        replace(blank, features=features, verdict=Verdict(safe_rank=rank, safe_taxon=taxon))
        for features, rank, taxon, _ in cases
    ]
    withhold_rejected([Scan(file="", location="", figures=figures)], model)
    assert [(f.verdict.safe_taxon, f.verdict.withheld) for f in figures] == [
        (None if reason else taxon, reason) for *_, taxon, reason in cases
    ]

    # The very figure is known by its scan and its box, however unlike its features are.
    model.rejections.table["digest"] = "scan-3-10-10-90-90-0"
    seen = replace(blank, verdict=Verdict(safe_rank="family", safe_taxon="Corvidae"))
    figures = [replace(seen, box=Box(x, 5, 100, 100)) for x in (5, 200)]
    withhold_rejected([Scan(file="", location="", digest="scan-3", figures=figures)], model)
    assert [figure.verdict.withheld for figure in figures] == [REJECTED, None]


def test_rejections_pass_to_a_model_that_adds_to_another():
    table = pd.DataFrame({"digest": ["a", "b"], "decision": "wrong", "taxon": "Aves"})
    kept = Rejections().with_inherited(Rejections(table, np.eye(2)), pd.Series(["a"]))
    assert kept.table["digest"].tolist() == ["b"] and kept.features.tolist() == [[0, 1]]


def test_what_a_person_found_no_animal_is_learnt_but_never_a_trial():
    table, features = plates_of(np.arange(100, 110), seed=3)
    rejections = Rejections(table[["digest"]].assign(decision="not an animal"), features)
    plates = exemplars_of(np.tile(np.arange(10), 3))
    taught = with_not_animals(plates, rejections)
    subjects = unit_rows(np.ones((len(PROMPTS), features.shape[1]), "f4"))
    recipe = Recipe(taught, species_table(taught, []), Tree(stacking=False), None, subjects)
    asked = np.concatenate([recipe.trial(fold).rows for fold in set(recipe.folds[recipe.asked])])
    assert sorted(asked) == list(range(30))
    before, after = (recipe.fit(np.arange(40) < n).content.animal_odds(features) for n in (30, 40))
    assert (after < before - 1).all()
