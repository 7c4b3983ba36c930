"""Intervals, and tests of whether two models differ. None involves a random draw."""

import numpy as np
import pandas as pd
import scipy

from zice.arrays import Floats

ALPHA = 0.05


def share_interval(hits: Floats) -> tuple[float, float]:
    """Wilson's 95% interval, in %, for the share of hits. A tie is a fraction of a hit."""
    if not (count := len(hits)):
        return np.nan, np.nan
    share, pull = hits.mean(), scipy.special.ndtri(ALPHA / 2) ** 2 / count
    centre, half = share + pull / 2, np.sqrt(pull * (share * (1 - share) + pull / 4))
    low, high = np.clip(np.array([centre - half, centre + half]) / (1 + pull), 0, 1)
    return 100 * low, 100 * high


def paired_test(first: Floats, second: Floats) -> float:
    """The two-sided p-value of a paired t-test, given one value of each model for each plate."""
    # Rounded, since the same hits summed in another order differ in their last digit.
    differences = np.round(first - second, 9)
    if not differences.any():
        return 1.0
    if np.ptp(differences) == 0:
        # Without spread there is no t. This is the chance that all plates fall the same way.
        return 2.0 ** (1 - len(differences))
    return float(scipy.stats.ttest_1samp(differences, 0).pvalue)


def beats(first: Floats, second: Floats) -> bool:
    """Whether the first model is significantly ahead of the second."""
    return bool(first.mean() > second.mean()) and paired_test(first, second) < ALPHA


def unbeaten(values: pd.DataFrame) -> pd.Series:
    """For each column of (plates, models): whether no other model is significantly ahead of it."""
    models = values.to_numpy().T
    return pd.Series([not any(beats(b, a) for b in models) for a in models], values.columns)


def mcnemar(first: Floats, second: Floats) -> float:
    """The two-sided p-value of McNemar's exact test, for two models' hits on the same cases.

    A hit between 0 and 1 is a tie, and adds its expected value to the count of discordant cases.
    A case that is NaN is left out.
    """
    only_first, only_second = (
        round(float(np.nansum(lead.clip(0)))) for lead in (first - second, second - first)
    )
    differing = only_first + only_second
    return scipy.stats.binomtest(only_first, differing).pvalue if differing else 1.0
