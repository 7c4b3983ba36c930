"""Which way is up, by a page's print and by the look of its figures."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from zice.arrays import Floats
from zice.pages.text import Words, letters_by_rotation

ROTATIONS = np.array([0, 90, 180, 270])
LOG_PRIOR = np.log([0.83, 0.08, 0.01, 0.08])  # most scans are upright, and few upside down
FULL_LETTERS = 20  # more letters say no more
FULL_LOG_ODDS = 9.0
MIN_PRINT_LOG_ODDS = 2.0
PENALTY = 0.3
DOUBTED_SHARE = 0.15  # of upright plates, so many are turned to see whether they look better


def by_print(words: list[Words]) -> Floats:
    """The log-odds of each of `ROTATIONS`, before any figure is looked at."""
    letters = letters_by_rotation(words)
    counts = np.array([letters[rotation] for rotation in ROTATIONS])
    # A running head is upright even where the plate and its caption lie sideways.
    weights = np.minimum(counts / FULL_LETTERS, 1) * np.where(ROTATIONS, 1, 0.4)
    is_prose = counts[0] > 3 * max(counts[1:].max(), FULL_LETTERS)
    return LOG_PRIOR + FULL_LOG_ODDS * (ROTATIONS == 0 if is_prose else weights)


def rotation_by_print(words: list[Words]) -> int:
    """For where no model can check it, so the print must leave little doubt."""
    odds = by_print(words)
    return int(ROTATIONS[odds.argmax()]) if odds.max() > odds[0] + MIN_PRINT_LOG_ODDS else 0


@dataclass(frozen=True)
class Uprightness:
    """A linear score of a figure's features. It compares turns of one figure far better than it
    judges one alone, and a difference of scores is in log-odds. Below 0, a figure may be turned.
    """

    weights: Floats  # (d + 1,); the offset is last

    @classmethod
    def fit(cls, upright: Floats, turned: Floats) -> Self:
        """From the features of the same figures, upright and turned."""
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import GroupKFold, cross_val_predict

        features, count = np.vstack([upright, turned]), len(upright)
        sides, figures = np.repeat([1.0, -1.0], count), np.tile(np.arange(count), 2)
        ridge = Ridge(alpha=PENALTY)
        unseen = cross_val_predict(ridge, features, sides, groups=figures, cv=GroupKFold(5))
        gains = unseen[:count] - unseen[count:]
        scale = 2 * gains.mean() / gains.var()
        ridge.fit(features, sides)
        offset = ridge.intercept_ - np.quantile(unseen[:count], DOUBTED_SHARE)
        return cls((scale * np.append(ridge.coef_, offset)).astype(np.float32))

    def __call__(self, features: Floats) -> Floats:
        return features @ self.weights[:-1] + self.weights[-1]
