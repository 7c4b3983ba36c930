"""How good a model is, from plates that were left out of it."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pandas as pd

from zice.arrays import Bools, Floats, Ints
from zice.evaluation.safe import NO_ANSWER, Calibration, Guesses
from zice.ranks import FAMILY, ORDER
from zice.taxonomy.groups import GROUPS, animal_groups
from zice.taxonomy.tree import GAP

ALL, OWN, NOT_ANIMALS = "all animals", "this collection's plates", "not animals"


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


def quality_table(trials: Trials, exemplars: pd.DataFrame, reliability: float) -> pd.DataFrame:
    """A row for each group of images, in %. Each fold is calibrated on the other folds alone."""
    levels = np.full(len(trials.rows), NO_ANSWER)
    for fold in np.unique(trials.folds):
        own, others = trials.folds == fold, (trials.folds != fold) & trials.is_animal
        calibration = Calibration.fit(trials.guesses[others], trials.truths[others])
        levels[own] = calibration.safe_levels(
            trials.guesses[own], reliability, trials.must_be_sure[own]
        )
    levels[~trials.passed] = NO_ANSWER
    answered, right = levels != NO_ANSWER, trials.guesses.right(trials.truths)
    first_right = (trials.first_guesses == trials.truths) & (trials.truths != GAP)
    lacks_order = trials.is_animal & (trials.truths[:, ORDER] == GAP)
    hits = pd.DataFrame(
        {
            "first_species": first_right[:, -1],
            "first_family": first_right[:, FAMILY],
            "safe_answer": answered,
            # As in the study, a plate whose lineage lacks the rank is left out of its figure.
            "safe_order": np.where(lacks_order, np.nan, levels >= ORDER),
            "safe_family": levels >= FAMILY,
            "safe_right": np.where(answered, right[np.arange(len(levels)), levels], np.nan),
            "turned_away": ~trials.passed,
        },
        dtype=float,
    )
    hits.loc[~trials.is_animal, ["first_species", "first_family", "safe_right"]] = np.nan

    images = exemplars.iloc[trials.rows]
    groups = animal_groups(images).where(trials.is_animal).to_numpy()
    members = {ALL: trials.is_animal} | {group: groups == group for group in GROUPS}
    if images["inherited"].any():
        members[OWN] = trials.is_animal & ~images["inherited"].to_numpy()
    members[NOT_ANIMALS] = ~trials.is_animal
    rows = [
        {"group": group, "images": chosen.sum(), **100 * hits[chosen].mean()}
        for group, chosen in members.items()
        if chosen.any()
    ]
    return pd.DataFrame(rows).round(1)


def summary(quality: pd.DataFrame) -> list[str]:
    """The table's main rows as sentences."""
    sentences = []
    for row in quality[quality["group"].isin([ALL, OWN])].itertuples():
        whose = "plates" if row.group == ALL else "of your own plates"
        right = f", and {row.safe_right:.0f}% of those were right" if row.safe_answer else ""
        sentences.append(
            f"On {row.images:,} {whose}, each left out of the fit, its first guess was the right "
            f"species for {row.first_species:.0f}% and in the right family for "
            f"{row.first_family:.0f}%. It gave {row.safe_answer:.0f}% a safe answer{right}."
        )
    return sentences
