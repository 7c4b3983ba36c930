"""What a model says of images that were left out of its fit."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pandas as pd

from zice.arrays import Bools, Floats, Ints
from zice.evaluation.safe import NO_ANSWER, Calibration, Guesses
from zice.ranks import FAMILY, LEVELS, SPECIES
from zice.taxonomy.groups import animal_groups
from zice.taxonomy.tree import GAP

NOT_ANIMALS = "not animals"


@dataclass(frozen=True, kw_only=True)
class Trials:
    """What models said of exemplars in the fold that each had left out."""

    rows: Ints  # of the exemplars
    folds: Ints
    is_animal: Bools
    truths: Ints  # (images, levels), as are the next three
    first_guesses: Ints
    guesses: Guesses
    must_be_sure: Bools
    animal_odds: Floats
    familiarity: Floats
    passed: Bools  # taken for an animal, and a familiar one

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        names = [field.name for field in fields(cls) if field.name != "guesses"]
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
        return cls(guesses=Guesses.join([part.guesses for part in parts]), **arrays)

    def safe_answers(self, reliability: float) -> tuple[Ints, Floats]:
        """Each image's safe level and its probability. A fold is calibrated on the others alone."""
        levels, chances = np.full(len(self.rows), NO_ANSWER), np.zeros(self.truths.shape)
        for fold in np.unique(self.folds):
            own, others = self.folds == fold, (self.folds != fold) & self.is_animal
            calibration = Calibration.fit(self.guesses[others], self.truths[others])
            guesses = self.guesses[own]
            levels[own] = calibration.safe_levels(guesses, reliability, self.must_be_sure[own])
            chances[own] = calibration.probability(guesses)
        levels[~self.passed] = NO_ANSWER
        return levels, chances[np.arange(len(levels)), levels]


def trial_table(
    trials: Trials, exemplars: pd.DataFrame, taxa: pd.DataFrame, lineages: Ints, reliability: float
) -> pd.DataFrame:
    """A row for each image. `lineages` are the codes of `taxa`, among which the guesses fall."""
    images = exemplars.iloc[trials.rows].reset_index(drop=True)
    levels, probabilities = trials.safe_answers(reliability)
    at_level = np.arange(len(levels)), levels
    guessed = taxa.iloc[trials.guesses.members(levels, lineages)]
    answers = pd.DataFrame(
        {
            "safe_rank": np.array(LEVELS)[levels],
            "safe_taxon": guessed[list(LEVELS)].to_numpy()[at_level],
            "safe_probability": probabilities,
            "labelled_taxon": images[list(LEVELS)].to_numpy()[at_level],
            "safe_right": pd.array(trials.guesses.right(trials.truths)[at_level], "boolean"),
        }
    )
    species = dict(zip(lineages[:, SPECIES], taxa["species"], strict=True))
    right = (trials.first_guesses == trials.truths) & (trials.truths != GAP)
    return (
        images[["digest", "source", "inherited", "species"]]
        .assign(
            group=animal_groups(images).where(trials.is_animal, NOT_ANIMALS),
            first_guess=pd.Series(trials.first_guesses[:, SPECIES]).map(species),
            first_species=right[:, SPECIES],
            first_family=right[:, FAMILY],
            turned_away=~trials.passed,
        )
        .join(answers[levels != NO_ANSWER])
    )
