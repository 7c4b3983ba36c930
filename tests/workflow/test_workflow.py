"""The whole workflow on a small collection: what it writes, and what it says when it cannot."""

import hashlib
import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from workflows import ROOT, change_config, snakemake

from zice.dataset.tables import DatasetFiles, Run
from zice.evaluation.generalised import novelty
from zice.study.inputs import ModelInputFiles
from zice.study.runs import load_fits

TABLES = ("illustrations", "classes", "splits")


@pytest.fixture(scope="module")
def results(finished_run):
    return finished_run / "results/museum"


def test_every_illustration_is_listed_with_its_fate(finished_run, results):
    plates = pd.read_parquet(results / "dataset/illustrations.parquet")
    assert (
        plates["file"].tolist()
        == pd.read_csv(finished_run / "data/illustrations.csv")["file"].tolist()
    )
    assert (plates["split"].notna() == plates[["problem", "reason"]].isna().all(axis=1)).all()
    outcomes = plates.drop_duplicates("name").set_index("name")["outcome"]
    assert outcomes[["Felis leo", "Fringilla cœlebs", "Larus sp.", "Conus striatis"]].tolist() == [
        "synonym",
        "accepted",
        "higher",
        "inferred",
    ]
    assert "missing" in plates.set_index("file")["problem"]["plates/absent.jpg"]
    copies = plates["problem"].str.startswith("a copy of").sum()
    matched = plates[plates["outcome"] != "inferred"]
    assert copies == matched.dropna(subset="genus")["file"].str.contains("reprint").sum() > 0
    used = plates.dropna(subset=["split", "species"]).groupby("species")["split"]
    assert ((used.size() > 1) == (used.first() == "train")).all() and (used.nunique() == 1).all()


def test_metrics_have_the_documented_names_and_beat_the_majority_guess(results):
    metrics = pd.read_parquet(results / "metrics.parquet")
    assert list(metrics) == ["model", "split_seed", "seed", "setting", "subset", "metric", "value"]
    assert metrics["value"].between(0, 100 + 1e-9).all()
    value = metrics.query("subset == 'all'").set_index(["model", "setting", "metric"])["value"]
    assert value.index.is_unique
    for model in ("paper", "best"):
        assert value[model, "zsl", "hierarchical"] > value["majority", "zsl", "hierarchical"] + 10
        assert value[model, "gzsl", "top1"] <= value[model, "zsl", "top1"]
        assert {(model, "seen_unseen", "harmonic"), (model, "safe", "order_coverage")} <= set(
            value.index
        )


def test_novelty_auroc_agrees_with_scikit_learn(results):
    dataset = DatasetFiles(**{name: results / f"dataset/{name}.parquet" for name in TABLES}).load()
    fit = next(fit for fit in load_fits(results / "runs/best") if fit.run.hold_out)
    plates = dataset.plates_of(fit.run).query("held_out or split == 'test'")
    scores = novelty(
        fit.of(plates) @ fit.prototypes.T, (dataset.classes["split"] == "train").to_numpy()
    )
    ours = pd.read_parquet(results / "scores/best/metrics.parquet").query(
        "metric == 'novelty_auroc'"
    )
    assert ours["value"].item() == pytest.approx(
        100 * roc_auc_score(plates["split"] == "test", scores)
    )


@pytest.mark.parametrize("run", [Run(0), Run(0, hold_out=True), Run(0, without_source="grey_book")])
def test_no_scored_plate_reaches_a_task(results, run):
    files = {name: results / f"dataset/{name}.parquet" for name in TABLES}
    inputs = ModelInputFiles(
        features=results / "dataset/features/inception/illustrations.npy",
        embeddings={},
        dataset=files,
    ).load()
    task, plates = inputs.task(run), inputs.dataset.plates_of(run)
    scored = plates[
        (plates["split"] == "test") | plates["held_out"] | (plates["source"] == run.without_source)
    ]
    views = task.train.views(np.arange(task.train.view_counts.sum()))
    given = np.vstack([task.train.features, views, task.coarse.features, task.validation.features])
    assert not {row.tobytes() for row in given} & {
        row.tobytes() for row in inputs.features.of(scored)
    }
    assert not set(task.train.labels) & set(plates.query("split != 'train'")["label"])


def test_the_dataset_stands_alone_and_loads_as_the_docs_show(finished_run, results, monkeypatch):
    for name, digest in json.loads((results / "dataset/manifest.json").read_text())[
        "sha256"
    ].items():
        assert hashlib.sha256((results / "dataset" / name).read_bytes()).hexdigest() == digest
    assert "CC0" in (results / "dataset/datasheet.md").read_text()
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/dataset.md").read_text(), re.S)[1]
    monkeypatch.chdir(finished_run)
    exec(example.replace("results/plates", "results/museum"), names := {})
    assert len(names["x"]) == len(names["y"]) == len(names["plates"])
    assert (
        names["hierarchy"].shape[0]
        == len(names["text"])
        == len(names["photographs"])
        == names["y"].max() + 1
    )


def test_snakemake_report(run_copy):
    snakemake(run_copy, "all", "--report=bundle.zip")
    assert any(
        name.endswith("figure9.svg") for name in zipfile.ZipFile(run_copy / "bundle.zip").namelist()
    )


def test_training_can_use_the_tuned_settings(run_copy):
    change_config(run_copy, study={"tuning_trials": 4}, training={"tuned": True})
    snakemake(run_copy, "results/museum/runs/paper")
    trials = pd.read_parquet(run_copy / "results/museum/tuning.parquet")
    assert len(trials) == 4 and trials["learning_rate"].nunique() == 4
    trained = next(load_fits(run_copy / "results/museum/runs/paper")).details["validation_loss"]
    assert trained == pytest.approx(trials["validation_loss"].min(), rel=1e-3)


def test_a_bare_folder_without_text_or_photographs_with_an_unnamed_verification_set(run_copy):
    change_config(
        run_copy,
        illustrations={"path": "plates"},
        photographs={"path": None},
        text={"folder": None},
        verification={"source": None, "path": "scans"},
        labelling={"scans": None},
    )
    snakemake(run_copy, "all")
    report = (run_copy / "results/museum/report.html").read_text()
    assert report.count("<td>switched off") == 2 and "verification set</dfn> is 5 plates" in report


def test_mistakes_end_in_a_plain_message(run_copy):
    table = run_copy / "data/illustrations.csv"
    table.write_text("".join(table.read_text().splitlines(True)[:4]))
    change_config(run_copy, verification={"source": None})
    output = snakemake(run_copy, "results/museum/runs/majority", check=False).stdout
    assert (
        "The collection is too small to split. Of 3 images" in output and "Traceback" not in output
    )

    table.write_text("picture,species\n")
    output = snakemake(run_copy, "all", check=False).stdout
    assert "no header row with `file` or `url`" in output and "Execute" not in output
    change_config(run_copy, trainng={})
    output = snakemake(run_copy, "all", check=False).stdout
    assert "did you mean `training`" in output and "Traceback" not in output
