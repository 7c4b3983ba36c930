"""The settings in which each run is scored, as rows of `metrics.parquet`."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from zice.arrays import Ints
from zice.config.study import Plan
from zice.dataset.tables import Dataset
from zice.evaluation.metrics import METRIC_COLUMNS, episode_accuracy, summarise
from zice.study.runs import Fit
from zice.study.scoring import predictions, safe_answers, seen_unseen

Result = tuple[str, str, dict[str, float]]  # setting, subset, metrics


def score_fits(
    fits: Iterable[Fit],
    dataset: Dataset,
    verification: pd.DataFrame,
    plan: Plan,
    reliability: float,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One model's hits on each plate, and its metrics."""
    results: list[tuple[Any, ...]] = []
    tables = []
    for fit in fits:
        hits = judge_run(fit, dataset, verification, plan)
        key = {"split_seed": fit.run.split_seed, "seed": fit.run.seed}
        tables += [table.assign(setting=setting, **key) for setting, table in hits.items()]
        found = run_results(fit, dataset, hits, plan, reliability)
        results += [(*key.values(), *row) for row in found]
    hits_table = pd.concat(tables, ignore_index=True)

    # Each book's test plates come from a run of their own; together they are one test set.
    if len(new := hits_table[hits_table["setting"] == "new_source"]):
        pooled = subset_results("new_source", new, dataset)
        results += [(plan.split_seeds[0], 0, *row) for row in pooled]
    rows = [(*result[:-1], *item) for result in results for item in result[-1].items()]
    return hits_table, pd.DataFrame(rows, columns=list(METRIC_COLUMNS)[1:])


def judge_run(
    fit: Fit, dataset: Dataset, verification: pd.DataFrame, plan: Plan
) -> dict[str, pd.DataFrame]:
    """Each plate's hits, by setting."""
    plates = dataset.plates_of(fit.run)
    test, validation = (plates[plates["split"] == split] for split in ("test", "validation"))
    unseen, everything = np.sort(test["label"]), slice(None)
    cases: dict[str, tuple[pd.DataFrame, Ints | slice]]
    if fit.run.hold_out:
        return {}
    if source := fit.run.without_source:
        cases = {"new_source": (test[test["source"] == source], unseen)}
        if source == plan.verification_source:
            cases["verification"] = (dataset.book_left_out(fit.run), everything)
    else:
        cases = {
            "validation": (validation, np.sort(validation["label"])),
            "zsl": (test, unseen),
            "gzsl": (test, everything),
        }
        if plan.in_depth:
            cases["verification"] = (verification.dropna(subset="phylum"), everything)
    return {
        setting: predictions(fit, dataset, group, candidates)
        for setting, (group, candidates) in cases.items()
        if len(group)
    }


def run_results(
    fit: Fit, dataset: Dataset, hits: dict[str, pd.DataFrame], plan: Plan, reliability: float
) -> Iterator[Result]:
    plates = dataset.plates_of(fit.run)
    if fit.run.hold_out:
        yield "seen_unseen", "all", seen_unseen(fit, dataset)
    for setting, table in hits.items():
        if setting != "new_source":
            yield from subset_results(setting, table, dataset, setting in {"zsl", "gzsl"})
    if "zsl" in hits:
        above, tied = (hits["zsl"][column].to_numpy() for column in ("above", "tied"))
        yield "50way", "all", {"top1": episode_accuracy(above, tied, len(above))}
    if plan.in_depth and "zsl" in hits:
        answers = safe_answers(fit, dataset, plates.query("split == 'test'"), reliability)
        yield from (("safe", subset, metrics) for subset, metrics in answers.items())
    if "verification" in hits and fit.run.without_source:
        book = dataset.book_left_out(fit.run)
        yield "safe_verification", "all", safe_answers(fit, dataset, book, reliability)["all"]


def subset_results(
    setting: str, hits: pd.DataFrame, dataset: Dataset, by_subset: bool = True
) -> Iterator[Result]:
    yield setting, "all", summarise(hits)
    if not by_subset:
        return
    plates = dataset.plates.set_index("digest").loc[hits["digest"]]
    photographed = dataset.classes["photographs"].to_numpy()[plates["label"]] > 0
    for subsets in (
        "phylum:" + plates["phylum"].fillna("Animalia"),
        "source:" + plates["source"],
        pd.Series(np.where(photographed, "with_photographs", "without_photographs")),
    ):
        for subset, group in hits.groupby(subsets.to_numpy()):
            yield setting, str(subset), summarise(group)
