"""Fit one model in each of its runs."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from zice.config.classical import AnyMethod
from zice.config.models import Prototypical
from zice.config.study import Plan
from zice.errors import ZiceError
from zice.study.inputs import ModelInputFiles
from zice.study.runs import Fit, plan_runs, save_fits
from zice.study.tasks import Features, fit_model

logger = logging.getLogger(__name__)


def run(
    settings: Annotated[AnyMethod, Field(discriminator="method")],
    plan: Plan,
    runs: Path,
    verification_features: Path | None = None,
    tuning: Path | None = None,
    **files: object,
) -> None:
    inputs = ModelInputFiles.model_validate(files).load()
    dataset = inputs.dataset
    others = Features.load(verification_features) if verification_features else None
    if tuning and isinstance(settings, Prototypical):
        best = pd.read_parquet(tuning).nsmallest(1, "validation_loss").iloc[0]
        training = settings.training.model_copy(
            update=best[["learning_rate", "weight_decay"]].to_dict()
        )
        settings = settings.model_copy(update={"training": training})

    def fits() -> Iterator[Fit]:
        for run in plan_runs(plan, settings.seeds, dataset.plates["source"].dropna()):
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
                queries = np.vstack(
                    [queries, scorer.embed(others.matrix[others.starts].astype("f4"))]
                )
            yield Fit(run, digests, queries, scorer.prototypes, scorer.details)

    save_fits(fits(), dataset.classes, runs)
