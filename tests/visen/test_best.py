"""`best` on an attribute set, against the same average worked out one image at a time."""

import json
from statistics import fmean, harmonic_mean, pstdev

import numpy as np
import pandas as pd
import pytest

from zice.config.classical import Eszsl, Sae
from zice.evaluation.generalised import harmonic_bias
from zice.stages.visen import attribute_fit, attribute_metrics
from zice.storage.artifacts import load_matrix, save_matrix
from zice.visen.best import MAX_AVERAGED, standardised
from zice.visen.fitting import SplitData, tune_and_score
from zice.visen.report.sections import summary

CLASSES = {
    "train": range(8),
    "validation_seen": range(8),
    "validation": range(8, 12),
    "test_seen": range(12),
    "test_unseen": range(12, 16),
}
IMAGES = pd.DataFrame(
    [(role, label) for role, labels in CLASSES.items() for label in labels for _ in range(12)],
    columns=["role", "label"],
).assign(file=lambda table: table.index.astype(str))
METHODS = {
    "eszsl": Eszsl(),
    "encoder": Sae(direction=["encoder"]),
    "decoder": Sae(direction=["decoder"]),
}
NOISE = {f"f{number}": 2 + number / 4 for number in range(4)}


def run_study(folder, noise, methods):
    """The metrics, and each configuration's scores. Later features are the better on the test."""
    rng = np.random.default_rng(0)
    tables = {name: folder / f"{name}.parquet" for name in ("images", "roles")}
    IMAGES[["file", "label"]].to_parquet(tables["images"])
    IMAGES[["file", "role"]].assign(split="proposed").to_parquet(tables["roles"])
    attributes = rng.normal(size=(16, 6))
    save_matrix(attributes, pd.DataFrame({"label": range(16)}), folder / "attributes.npy")
    files = {name: folder / f"scores-{name}.npy" for name in noise}
    parts, scores = [folder / f"fit-{name}.parquet" for name in noise], {}
    for (name, level), part in zip(noise.items(), parts, strict=True):
        clean = attributes[IMAGES["label"]] @ rng.normal(size=(6, 10))
        features = {}
        for fit, spread in (("tuning", level), ("final", 5 - level)):
            features[f"{fit}_features"] = [path := folder / f"{name}-{fit}.npy"]
            save_matrix(clean + spread * rng.normal(size=clean.shape), IMAGES[["file"]], path)
        given = tables | features | {"embeddings": {"attributes": folder / "attributes.npy"}}
        attribute_fit.run(
            "proposed", name, methods, 1, 0, metrics=part, scores=files[name], **given
        )
        matrix, rows = load_matrix(files[name])
        scores |= {f"{method}-{name}": matrix[rows["method"] == method] for method in methods}
    out = folder / "metrics.parquet"
    attribute_metrics.run(parts, {"proposed": files}, *tables.values(), "proposed", 0, out)
    return pd.read_parquet(out), scores


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return run_study(tmp_path_factory.mktemp("study"), NOISE, METHODS)


def top1(scores, role, candidates):
    """Every class has as many images, so the mean over images is that over classes."""
    cases = IMAGES["label"][IMAGES["role"] == role].items()
    return 100 * fmean(max(candidates, key=scores[n].__getitem__) == label for n, label in cases)


def leaders(scores, role):
    return sorted(scores, key=lambda name: -top1(scores[name], role, CLASSES[role]))[:MAX_AVERAGED]


def values(metrics, model):
    rows = metrics.query("model == @model and subset == 'proposed'")
    return rows.set_index(["setting", "metric"])["value"].to_dict()


def test_best_averages_the_standardised_scores_of_the_leaders_on_validation(study):
    metrics, scores = study
    names = leaders(scores, "validation")
    assert set(names) != set(leaders(scores, "test_unseen"))
    average = []
    for rows in zip(*(scores[name].tolist() for name in names), strict=True):
        scaled = [(np.array(row) - fmean(row)) / pstdev(row) for row in rows]
        average.append(sum(scaled) / len(scaled))

    expected = {
        ("validation", "top1"): top1(average, "validation", CLASSES["validation"]),
        ("zsl", "top1"): top1(average, "test_unseen", CLASSES["test_unseen"]),
    }
    average, held_out = np.array(average), IMAGES[IMAGES["role"].str.startswith("validation")]
    labels, classes = held_out["label"].to_numpy(), np.arange(16)
    bias = harmonic_bias(average[held_out.index, :12], labels, classes[:12] < 8)
    for setting, taken in (("seen_unseen", 0), ("calibrated", bias)):
        shifted = average - taken * (classes < 12)
        seen, unseen = (top1(shifted, role, classes) for role in ("test_seen", "test_unseen"))
        both = {"seen": seen, "unseen": unseen, "harmonic": harmonic_mean([seen, unseen])}
        expected |= {(setting, metric): value for metric, value in both.items()}
    assert expected["calibrated", "unseen"] != expected["seen_unseen", "unseen"]
    assert values(metrics, "best") == pytest.approx(expected)


def test_the_metrics_and_the_report_name_what_was_averaged(study):
    metrics, scores = study
    names = leaders(scores, "validation")
    (chosen,) = set(metrics.query("model == 'best'")["chosen"])
    assert json.loads(chosen) == {"averaged": names}
    (point,) = summary(metrics, "proposed", []).blocks[2]
    assert ", ".join(names) in point


def test_a_single_configuration_keeps_its_accuracy(tmp_path):
    metrics, _ = run_study(tmp_path, {"f": 2}, {"eszsl": Eszsl()})
    best, only = values(metrics, "best"), values(metrics, "eszsl-f")
    for key in (("validation", "top1"), ("zsl", "top1"), ("seen_unseen", "harmonic")):
        assert best[key] == pytest.approx(only[key])


def test_equal_scores_add_nothing_to_the_average():
    scaled = standardised(np.array([[10.0, 30.0], [7.0, 7.0]]))
    assert scaled == pytest.approx(np.array([[-1, 1], [0, 0]]))


def test_validation_images_are_scored_by_the_model_that_has_not_learnt_them():
    rng = np.random.default_rng(0)
    # Only a model that learnt a class can recognise it, since its attributes say nothing of it.
    features = np.eye(16)[IMAGES["label"]] + 0.1 * rng.normal(size=(len(IMAGES), 16))
    final = SplitData(IMAGES, features, {"attributes": rng.normal(size=(16, 20))})
    seen = ~IMAGES["role"].str.startswith("test")
    tuning = SplitData(IMAGES[seen], features[seen], final.embeddings)
    scores, details = tune_and_score(tuning, final, Eszsl(), 0)
    on_validation = top1(scores, "validation", CLASSES["validation"])
    assert on_validation == pytest.approx(details["validation_top1"])
    assert on_validation < 90 < top1(scores, "test_seen", CLASSES["test_seen"])
