"""McNemar's test on paired predictions, and which models it cannot tell from the best."""

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from zice.arrays import Floats

ALPHA = 0.05


def mcnemar(first: Floats, second: Floats) -> float:
    """The exact two-sided p-value for two models' hits on the same cases.

    A hit between 0 and 1 is a tie. One draw for each case breaks it, the same for both models.
    """
    draws = np.random.default_rng(0).random(first.shape)
    only_first = int(((first > draws) & (second <= draws)).sum())
    only_second = int(((second > draws) & (first <= draws)).sum())
    differing = only_first + only_second
    return binomtest(only_first, differing).pvalue if differing else 1.0


def among_the_best(hits: pd.DataFrame) -> pd.Series:
    """For each column of (cases, models): whether it is the best, or not significantly worse."""
    best = hits[hits.mean().idxmax()].to_numpy()
    return hits.apply(lambda column: mcnemar(best, column.to_numpy()) >= ALPHA)
