"""The stages after feature extraction, on generated features at ZICE's size and ten times it.

The saved model, which repeats the fit of `best` six times, and the report run at ZICE's size only.
`scale_best` has the other stages of `best` at ten times.
"""

import importlib
import json
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import validate_call

from benchmarks.inputs import inherited, named, noisy, plates, random_tree
from benchmarks.measure import Bench, Row, compare, measure
from benchmarks.scale_report import write_report
from zice.arrays import Floats, unit_rows
from zice.config.data import Split
from zice.config.loading import load_config
from zice.config.study import Plan
from zice.embeddings.prompts import NAME_KINDS
from zice.labelling.building import own_exemplars, species_table
from zice.labelling.final import PHOTOGRAPH, PLATE
from zice.labelling.fitting import fit_final_model
from zice.labelling.quality import quality_table, summary
from zice.labelling.ranker import PROMPT_COLUMNS, distinct_prompts
from zice.sources.catalogue import as_catalogue
from zice.storage.artifacts import load_matrix, save_matrix, save_table
from zice.study.inputs import ModelInputFiles

WIDTHS = {"inception": (2048, 10), "image_text": (768, 1)}  # and views
BOOKS = 20
TABLES = ("split", "hierarchy")
OF_PAPER = ("train-paper", "evaluate-paper", "families", "shift")
OF_BEST = ("train-best", "evaluate-best", "mislabels")


def rows(bench: Bench) -> Iterator[Row]:
    yield from timed(bench, 1, (*TABLES, *OF_PAPER, *OF_BEST, "model", "report"))
    yield from timed(bench, 10, TABLES + OF_PAPER)


def timed(bench: Bench, times: int, cases: tuple[str, ...]) -> Iterator[Row]:
    with tempfile.TemporaryDirectory(dir=bench.scratch) as folder:
        for case, prepare, *arguments in _jobs(bench, Path(folder), times):
            if case in cases:
                yield from compare(f"scale-x{times}-{case}", measure(prepare, *arguments))


def stage(name: str, arguments: dict[str, Any]) -> Callable[[], object]:
    run = importlib.import_module(f"zice.stages.{name}").run
    return lambda: validate_call(run)(**arguments)


def final_model(files: dict[str, Any], folder: Path) -> Callable[[], object]:
    """The fit and its trials, without encoding names or storing the model."""
    loaded = ModelInputFiles(**files).load()
    kinds = {
        PLATE: (loaded.dataset.plates, loaded.features.of(loaded.dataset.plates)),
        PHOTOGRAPH: (loaded.photographs, loaded.photograph_features),
    }
    exemplars = own_exemplars(kinds)
    species = species_table(exemplars, [])
    species = species.assign(
        **{name: f"{rank} " + species[rank] for rank, name in PROMPT_COLUMNS.items()}
    )
    vectors, prompts = load_matrix(files["prompts"])
    first = prompts.drop_duplicates("prompt").reset_index().set_index("prompt")["index"]
    vectors = vectors[first[distinct_prompts(species)]].astype(np.float32)

    def work() -> None:
        settings = load_config().models["best"]
        model, trials = fit_final_model(exemplars, species, settings, 0.9, vectors)
        quality = quality_table(trials, model.species)
        save_table(trials, folder / "trials.parquet")
        quality.to_csv(folder / "quality.csv", index=False)
        (folder / "model.json").write_text(json.dumps({"summary": ["", *summary(quality, True)]}))

    return work


def _jobs(bench: Bench, folder: Path, times: int) -> Iterator[tuple[Any, ...]]:
    """One split, and one fit of each model; the network trains for one epoch."""

    def parquet(*names: str) -> dict[str, Path]:
        return {name: folder / f"{name}.parquet" for name in names}

    tables, models = (
        parquet("illustrations", "classes", "splits"),
        load_config({"training": {"max_epochs": 1}}).models,
    )
    others, codes = parquet("photographs", "verification"), random_tree(7973 * times)
    settings = {"settings": Split(seeds=[0]), "follow_synonyms": True, "verification_source": None}
    yield (
        "split",
        stage,
        "dataset.split",
        _write_images(folder, codes, times) | settings | tables | others,
    )
    yield (
        "hierarchy",
        stage,
        "dataset.hierarchy",
        {"classes": tables["classes"], "embedding": folder / "hierarchy.parquet"},
    )
    _write_features(folder, codes)

    plan = Plan(split_seeds=[0], in_depth=False, each_source=False, verification_source=None)
    paper = models["paper"].model_copy(
        update={"training": models["paper"].training.model_copy(update={"seeds": 1})}
    )
    dataset = {"dataset": tables}
    of_paper = dataset | {
        "features": folder / "inception.npy",
        "embeddings": {
            "hierarchy": folder / "hierarchy.parquet",
            "photographs": folder / "photographs-inception.npy",
        },
    }
    of_best = dataset | {
        "features": folder / "image_text.npy",
        "embeddings": {"text": folder / "text.npy"},
        "prompts": folder / "prompts.npy",
        "photographs": others["photographs"],
        "photograph_features": folder / "image_text.npy",
    }
    for name, model, files in (("paper", paper, of_paper), ("best", models["best"], of_best)):
        runs = {"plan": plan, "runs": folder / name}
        yield f"train-{name}", stage, "study.train", runs | {"settings": model, "inputs": files}
        scoring = {
            "model": name,
            "reliability": 0.9,
            **parquet("verification", "predictions", "metrics"),
        }
        yield f"evaluate-{name}", stage, "study.evaluate", dataset | runs | scoring
    yield (
        "mislabels",
        stage,
        "labelling.mislabels",
        {"inputs": of_best, "settings": models["best"], "mislabelled": folder / "mislabelled.csv"},
    )
    tsne = dataset | {"perplexity": 30, "iterations": 1000}
    yield (
        "families",
        stage,
        "study.families",
        tsne | parquet("families") | {"features": of_paper["features"]},
    )
    yield (
        "shift",
        stage,
        "study.shift",
        tsne
        | parquet("verification", "prototype_map", "shift")
        | {
            "runs": {"paper": folder / "paper"},
            "source": None,
        },
    )
    yield "model", final_model, of_best, folder / "model"
    yield "report", write_report, folder, plates(bench, 100)


def _write_images(folder: Path, codes: np.ndarray, times: int) -> dict[str, Any]:
    """What `split` reads: `times` ZICE's plates, and three photographs of 547 species."""
    order = np.random.default_rng(0).permutation(len(codes))
    drawn = np.concatenate([np.resize(order[: 2569 * times], 9098 * times), order[2569 * times :]])
    files: dict[str, Any] = {
        "catalogues": {},
        "images": {},
        "matches": {},
        "engravings": folder / "engravings.parquet",
    }
    digests = []
    photographs = np.repeat(order[::14][: 547 * times], 3)
    kinds = {"illustrations": drawn, "photographs": photographs, "verification": drawn[:0]}
    for kind, labels in kinds.items():
        table = (
            named(codes)
            .iloc[labels]
            .reset_index(drop=True)
            .assign(outcome="accepted", english=None, name="")
        )
        digests.append(
            pd.Series([f"{kind}-{n}-{label}" for n, label in enumerate(labels)], dtype="str")
        )
        images = pd.DataFrame({"digest": digests[-1], "path": None, "problem": None}, dtype="str")
        books = [f"Book {number % BOOKS}" for number in range(len(labels))]
        for name, part in (
            ("catalogues", as_catalogue(pd.DataFrame({"file": digests[-1], "source": books}))),
            ("images", images),
            ("matches", table),
        ):
            files[name][kind] = folder / f"{name}-{kind}.parquet"
            save_table(part, files[name][kind])
    save_table(
        pd.concat(digests).to_frame("digest").eval("engraving = digest"), files["engravings"]
    )
    return files


def _write_features(folder: Path, codes: np.ndarray) -> None:
    digests = pd.read_parquet(folder / "engravings.parquet")[["digest"]]
    labels = digests["digest"].str.split("-").str[-1].astype(int)
    classes = pd.read_parquet(folder / "classes.parquet")
    rows = classes["species"].str.removeprefix("Species").astype(int)
    for name, (width, views) in WIDTHS.items():
        means = inherited(codes, width)
        features = noisy(means[labels], 0).astype(np.float16).repeat(views, axis=0)
        save_matrix(features, digests.loc[digests.index.repeat(views)], folder / f"{name}.npy")
        photographed = unit_rows(means[rows]) * (classes[["photographs"]].to_numpy() > 0)
        save_matrix(photographed, classes[["species"]], folder / f"photographs-{name}.npy")
    covered = np.random.default_rng(0).random(len(classes)) < 3040 / 7973
    text = unit_rows(inherited(codes, 300)[rows]) * covered[:, None]
    save_matrix(text, classes[["species"]].assign(covered=covered), folder / "text.npy")
    _write_names(folder, classes, inherited(codes, WIDTHS["image_text"][0])[rows])


def _write_names(folder: Path, classes: pd.DataFrame, means: Floats) -> None:
    """A vector for each name, which is a little like the plates of its taxon."""
    vectors, prompts = [], []
    for seed, kind in enumerate(NAME_KINDS, 1):
        texts = kind + " " + classes[kind if kind in classes else "species"]
        _, first, taxa = np.unique(texts, return_index=True, return_inverse=True)
        vectors.append(unit_rows(noisy(means[first], seed)).astype(np.float16)[taxa])
        prompts.append(pd.DataFrame({"kind": kind, "prompt": texts}))
    save_matrix(np.vstack(vectors), pd.concat(prompts), folder / "prompts.npy")
