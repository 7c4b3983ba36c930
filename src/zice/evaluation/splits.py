"""The split by instance count. Hashes decide, so new data does not reshuffle the old."""

import hashlib
from collections.abc import Iterable

import numpy as np
import pandas as pd

from zice.arrays import Bools, Floats


def split_by_count(species: pd.Series, train_only: Bools, seed: int) -> np.ndarray:
    """`train`, `validation` or `test` for each plate.

    A species trains if it has two plates or one that is `train_only`. So does a plate that is
    named above the species, where `species` is null.
    """
    trains = (species.map(species.value_counts()) != 1) | train_only
    singleton = np.where(_draws(species, seed) < 0.5, "validation", "test")
    return np.where(trains, "train", singleton)


def hold_out(species: pd.Series, plates: pd.Series, share: float, seed: int) -> Bools:
    """About `share` of the plates, but never the last one of a species."""
    draws = pd.Series(_draws(plates, seed), species.index)
    return ((draws < share) & (draws < draws.groupby(species).transform("max"))).to_numpy()


def _draws(keys: Iterable[str], seed: int) -> Floats:
    digests = (hashlib.sha256(f"{seed} {key}".encode()).digest() for key in keys)
    return np.array([int.from_bytes(digest[:6]) / 2**48 for digest in digests])
