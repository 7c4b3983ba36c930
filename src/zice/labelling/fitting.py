"""Fit the model to label with: the tree on all plates, calibrated on books that it has not met."""

from dataclasses import replace

import numpy as np
import pandas as pd

from zice.arrays import Floats
from zice.config.models import Tree
from zice.evaluation.safe import Calibration
from zice.labelling.final import (
    Exemplars,
    FinalModel,
)
from zice.labelling.recipe import Recipe
from zice.labelling.trials import Trials, trial_table
from zice.progress import progress

MIN_CALIBRATION_PLATES = 100
UNFAMILIAR_SHARE = 0.03  # of real plates, so many may go without an answer for looking strange
NOT_ANIMAL_SHARE = 0.015  # and so many for looking like no animal
MAX_ANIMAL_ODDS = 1.0  # log-odds that always count as an animal, however easy the plates were


def fit_final_model(
    exemplars: Exemplars,
    species: pd.DataFrame,
    settings: Tree,
    reliability: float,
    name_vectors: Floats | None = None,
    subjects: Floats | None = None,
) -> tuple[FinalModel, pd.DataFrame]:
    """The model, and what the same recipe says of plates that were left out of it.

    `species` holds all that are pictured or `listed`. An image-text encoder also gives the vectors
    of their distinct prompts, and of the content model's `subjects`.
    """
    recipe = Recipe(exemplars, species, settings, name_vectors, subjects)
    model = recipe.fit(np.ones(len(exemplars.table), bool))
    if recipe.asked.sum() < MIN_CALIBRATION_PLATES:
        return model, pd.DataFrame()

    folds = progress(np.unique(recipe.folds[recipe.asked]), "Measuring the model", unit="folds")
    trials = Trials.join([recipe.trial(fold) for fold in folds])
    animals = trials.is_animal
    model = replace(
        model, calibration=Calibration.fit(trials.guesses[animals], trials.truths[animals])
    )
    passed = np.ones(len(animals), bool)
    if model.content:
        odds = np.quantile(trials.animal_odds[animals], NOT_ANIMAL_SHARE).clip(max=MAX_ANIMAL_ODDS)
        probe = np.append(model.content.probe[:-1], model.content.probe[-1] - odds)
        model = replace(model, content=replace(model.content, probe=probe))
        passed &= trials.animal_odds >= odds
    if not recipe.is_wide:
        # Such a model would take any other animal for one of its own.
        least = float(np.quantile(trials.familiarity[animals], UNFAMILIAR_SHARE))
        model = replace(model, min_familiarity=least)
        passed &= trials.familiarity >= least
    trials, taxa, lineages = replace(trials, passed=passed), recipe.classes, recipe.class_lineages
    return model, trial_table(trials, exemplars.table, taxa, lineages, reliability)
