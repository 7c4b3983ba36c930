"""Fit one model in each of its runs."""

from pathlib import Path
from typing import Annotated

import pandas as pd
from pydantic import Field

from zice.config.classical import AnyMethod
from zice.config.models import Prototypical
from zice.config.study import Plan
from zice.dataset.building import check_study_size
from zice.study.features import Features
from zice.study.inputs import ModelInputFiles
from zice.study.runs import save_fits
from zice.study.tasks import fit_runs


def run(
    settings: Annotated[AnyMethod, Field(discriminator="method")],
    plan: Plan,
    inputs: ModelInputFiles,
    runs: Path,
    verification_features: Path | None = None,
    tuning: Path | None = None,
) -> None:
    if tuning and isinstance(settings, Prototypical):
        trials = pd.read_parquet(tuning).sort_values("validation_loss", kind="stable")
        settings = settings.with_training(**trials.drop(columns="validation_loss").iloc[0])
    loaded = inputs.load()
    check_study_size(pd.read_parquet(inputs.dataset.illustrations), loaded.dataset.splits)
    others = Features.load(verification_features) if verification_features else None
    save_fits(fit_runs(loaded, settings, plan, others), loaded.dataset.classes, runs)
