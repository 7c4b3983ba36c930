"""A fitted model for labelling: what ranks the species, and what decides on a safe answer."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from zice.arrays import Bools, Floats, Ints
from zice.evaluation.safe import Calibration, Guesses
from zice.labelling.content import ContentModel
from zice.labelling.ranker import Ranker
from zice.ranks import ORDER

PLATE, PHOTOGRAPH, NOT_ANIMAL = "plate", "photograph", "not_animal"
SAME_PICTURE_COSINE = 0.93  # mirrored and recompressed copies of real plates have 0.94 or more


@dataclass(frozen=True)
class Exemplars:
    """The images that a model learnt from."""

    table: pd.DataFrame  # `kind` is `PLATE`, `PHOTOGRAPH` or `NOT_ANIMAL`
    features: Floats  # of unit length

    def of_kind(self, kind: str) -> Floats:
        return self.features[(self.table["kind"] == kind).to_numpy()]


def inferred_rows(exemplars: pd.DataFrame) -> Bools:
    """The plates whose names were inferred. Older models do not have the column."""
    return exemplars.reindex(columns=["inferred"])["inferred"].eq(True).to_numpy()


@dataclass(frozen=True, kw_only=True)
class FinalModel:
    ranker: Ranker
    # The default candidates. `listed` ones need no picture to be among them, and `hardly_seen`
    # ones are of a class with few plates. Format 1 has neither column.
    species: pd.DataFrame
    exemplars: Exemplars
    calibration: Calibration | None  # None where too few plates are known
    content: ContentModel | None  # None where the encoder reads no text
    min_familiarity: float | None  # a scan below this gets no safe answer


def familiarity(features: Floats, plates: Floats, not_animals: Floats) -> Floats:
    """How much more each image is like some plate than like any image without an animal."""
    rival = (features @ not_animals.T).max(axis=1) if len(not_animals) else 0
    return (features @ plates.T).max(axis=1) - rival


def must_be_sure(guesses: Guesses, species: pd.DataFrame, lineages: Ints) -> Bools:
    """(images, levels): the guesses that must meet the reliability alone, not only on average.

    Rare animals end up in classes with few plates, or with only a phylum or class for an answer.
    There the many easy plates of common groups would otherwise hide their errors.
    """
    if "hardly_seen" not in species:
        return np.zeros(guesses.taxa.shape, bool)
    rare = lineages[species["hardly_seen"].to_numpy()]
    sure = np.column_stack(list(map(np.isin, guesses.taxa.T, rare.T, strict=True)))
    sure[:, :ORDER] = True
    return sure
