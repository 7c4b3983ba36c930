"""A fitted tree model that can score any species, in plain arrays."""

from dataclasses import dataclass

import pandas as pd

from zice.arrays import Floats
from zice.evaluation.safe import Calibration
from zice.models.tree.whitening import Whitening


@dataclass(frozen=True, kw_only=True)
class FinalModel:
    taxa: pd.DataFrame  # known species, then higher taxa, which stand for their unknown species
    prototypes: Floats  # (taxa, d + 1)
    whiten: Whitening
    calibration: Calibration
    exemplars: Floats  # (plates + photographs, d), of unit length
    plates: int  # how many of the exemplars are plates
    decoys: Floats  # (decoys, d), of unit length: images that show no animal
    min_familiarity: float  # a scan below this gets no safe answer
    unknown_species: float  # how many unknown candidates the scores were calibrated with


def familiarity(features: Floats, plates: Floats, decoys: Floats) -> Floats:
    """How much more each image is like some plate than like any decoy. All have unit length."""
    return (features @ plates.T).max(axis=1) - (features @ decoys.T).max(axis=1)
