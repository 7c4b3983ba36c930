"""Which fits a study makes of a model, and how a fit is stored."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd

from zice.arrays import Floats
from zice.config.study import Plan
from zice.dataset.tables import Run
from zice.storage.artifacts import load_matrix, save_matrix, save_table


@dataclass(frozen=True)
class Fit:
    """What scoring needs of a fitted model: a score is `queries[i] @ prototypes[j]`."""

    run: Run
    digests: pd.Index  # names the rows of `queries`
    queries: Floats
    prototypes: Floats  # one row for each class
    details: dict[str, object]

    def of(self, plates: pd.DataFrame) -> Floats:
        return self.queries[pd.Series(range(len(self.digests)), self.digests)[plates["digest"]]]


def plan_runs(plan: Plan, seeds: int, sources: Iterable[str]) -> list[Run]:
    first, *others = plan.split_seeds
    runs = [Run(first, seed) for seed in range(seeds)]
    if plan.in_depth or seeds == 1:
        runs += [Run(split_seed) for split_seed in others]
    if plan.in_depth:
        runs += [Run(split_seed, hold_out=True) for split_seed in plan.split_seeds]
    left_out = set(sources) if plan.each_source else set()
    if plan.in_depth and plan.verification_source:
        left_out.add(plan.verification_source)
    return runs + [Run(first, without_source=source) for source in sorted(left_out)]


def save_fits(fits: Iterable[Fit], classes: pd.DataFrame, folder: Path) -> None:
    index = []
    for number, fit in enumerate(fits):
        save_matrix(
            fit.queries, fit.digests.to_frame(name="digest"), folder / f"{number}/queries.npy"
        )
        save_matrix(fit.prototypes, classes[["species"]], folder / f"{number}/prototypes.npy")
        index.append(asdict(fit.run) | {"details": json.dumps(fit.details)})
    save_table(pd.DataFrame(index), folder / "runs.parquet")


def load_fits(folder: Path) -> Iterator[Fit]:
    """In the order of `plan_runs`, so the first is the first seed on the first split."""
    for number, row in enumerate(pd.read_parquet(folder / "runs.parquet").to_dict("records")):
        queries, rows = load_matrix(folder / f"{number}/queries.npy")
        prototypes, _ = load_matrix(folder / f"{number}/prototypes.npy")
        details = json.loads(row.pop("details"))
        yield Fit(Run(**row), pd.Index(rows["digest"]), queries, prototypes, details)
