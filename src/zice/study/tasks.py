"""Assemble what a model may learn from in a run, and fit it."""

import importlib
import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from zice.arrays import Floats
from zice.config.models import Method
from zice.config.study import Plan
from zice.dataset.tables import Dataset, Run
from zice.errors import ZiceError
from zice.models.base import Evidence, Names, Samples, Scorer, Task
from zice.progress import progress
from zice.study.features import Features
from zice.study.runs import Fit, plan_runs

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelInputs:
    """All that a model may learn from: a dataset, one encoder's features, and class embeddings."""

    dataset: Dataset
    features: Features
    embeddings: dict[str, Floats | sparse.csr_array]
    photographs: pd.DataFrame
    photograph_features: Floats
    names: Names | None = None

    def task(self, run: Run) -> Task:
        plates = self.dataset.plates_of(run).query("usable")
        train = plates[plates["split"] == "train"]
        return self.task_of(train, plates[plates["split"] == "validation"], run.seed)

    def task_of(self, train: pd.DataFrame, validation: pd.DataFrame, seed: int) -> Task:
        named, coarse = train[train["label"] >= 0], train[train["label"] < 0]
        of_coarse, of_photographs = self.dataset.lineages_of(coarse, self.photographs)
        return Task(
            Samples(
                self.features.of(named),
                named["label"].to_numpy(),
                *self.features.views_of(named),
            ),
            Samples(self.features.of(validation), validation["label"].to_numpy()),
            self.dataset.lineages,
            self.embeddings,
            seed,
            coarse=Evidence(self.features.of(coarse), of_coarse),
            photographs=Evidence(self.photograph_features, of_photographs),
            names=self.names,
        )


def fit_model(task: Task, settings: Method) -> Scorer:
    if settings.shuffle_labels:
        labels = np.random.default_rng(task.seed).permutation(task.train.labels)
        task = replace(task, train=replace(task.train, labels=labels))
    # By name, so that a job loads, and depends on, only the method that it runs.
    return importlib.import_module(settings.module).fit(task, settings)


def fit_runs(
    inputs: ModelInputs, settings: Method, plan: Plan, others: Features | None
) -> Iterator[Fit]:
    """Fit each run, and embed the plates that it scores and the verification set, `others`."""
    dataset = inputs.dataset
    runs = plan_runs(plan, settings.seeds, dataset.plates["source"].dropna())
    for run in progress(runs, "Fitting", unit="runs"):
        task = inputs.task(run)
        if min(len(set(task.train.labels)), len(task.validation.labels)) < 2:
            if run.without_source == plan.verification_source:
                raise ZiceError(
                    f"verification.source: too few plates are not from `{run.without_source}`."
                )
            logger.info("Too few plates are left without `%s`; skipped.", run.without_source)
            continue
        scorer = fit_model(task, settings)
        logger.info("%s: %s", run, scorer.details)
        plates = dataset.plates_of(run)
        plates = plates[(plates["split"] != "train") | ~plates["usable"]]
        digests = pd.Index(plates["digest"])
        queries = scorer.embed(inputs.features.of(plates))
        if others and len(others.digests):
            digests = digests.append(others.digests)
            queries = np.vstack([queries, scorer.embed(others.read(others.starts))])
        yield Fit(run, digests, queries, scorer.prototypes, scorer.details)
