"""Score one model's runs."""

from pathlib import Path
from typing import Any

import pandas as pd

from zice.config.study import Plan
from zice.dataset.tables import Dataset
from zice.storage.artifacts import save_table
from zice.study.protocol import judge_run, run_results, subset_results
from zice.study.runs import load_fits

COLUMNS = ["model", "split_seed", "seed", "setting", "subset", "metric", "value"]


def run(
    model: str,
    plan: Plan,
    reliability: float,
    illustrations: Path,
    classes: Path,
    splits: Path,
    verification: Path,
    runs: Path,
    predictions: Path,
    metrics: Path,
) -> None:
    dataset, others = Dataset.load(illustrations, classes, splits), pd.read_parquet(verification)
    results: list[tuple[Any, ...]] = []
    tables = []
    for fit in load_fits(runs):
        hits = judge_run(fit, dataset, others, plan)
        key = {"split_seed": fit.run.split_seed, "seed": fit.run.seed}
        tables += [table.assign(setting=setting, **key) for setting, table in hits.items()]
        results += [
            (*key.values(), *row) for row in run_results(fit, dataset, hits, plan, reliability)
        ]
    hits_table = pd.concat(tables, ignore_index=True)

    # Each book's test plates come from a run of their own; together they are one test set.
    if len(new := hits_table[hits_table["setting"] == "new_source"]):
        pooled = subset_results("new_source", new, dataset)
        results += [(plan.split_seeds[0], 0, *row) for row in pooled]
    rows = [(model, *result[:-1], *item) for result in results for item in result[-1].items()]
    save_table(hits_table, predictions)
    save_table(pd.DataFrame(rows, columns=COLUMNS), metrics)
