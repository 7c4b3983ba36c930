"""Top-k and hierarchical accuracy. A tie counts by its expected value."""

import numpy as np
import pandas as pd

from zice.arrays import Bools, Floats, Ints
from zice.ranks import LEVELS
from zice.taxonomy.tree import GAP

# Of `metrics.parquet`.
METRIC_COLUMNS = {"model": str, "split_seed": int, "seed": int, "setting": str, "subset": str}
METRIC_COLUMNS |= {"metric": str, "value": float}
TOP = (1, 2, 5, 10)
HITS = [*(f"top{k}" for k in TOP), *LEVELS[:-1]]
LEVEL_HITS = [*LEVELS[:-1], "top1"]  # whether the first guess is right, at each of the six levels


def judge(scores: Floats, truths: Ints, candidates: Ints) -> pd.DataFrame:
    """Each image's `HITS`, from 0 to 1; NaN at a rank that its lineage lacks.

    `scores` is (images, candidates); `truths` and `candidates` are their lineages. A species
    that is not among the candidates is a miss. `above` and `tied` count the candidates that
    score more than the true one, and as much (itself included).
    """
    own = np.full((len(scores), 1), -np.inf, np.result_type(scores, np.float32))
    images, columns = _places(truths[:, -1:] == np.ascontiguousarray(candidates[:, -1]))
    np.maximum.at(own[:, 0], images, scores[images, columns])
    above, tied = _counts(scores > own), _counts(scores == own)
    hits = {f"top{k}": np.clip((k - above) / tied.clip(1), 0, 1) * (tied > 0) for k in TOP}
    hits = {name: np.where(truths[:, -1] == GAP, np.nan, hit) for name, hit in hits.items()}

    images, winners = _places(scores == scores.max(axis=1, keepdims=True))
    for level, rank in enumerate(LEVELS[:-1]):
        right = np.bincount(images, candidates[winners, level] == truths[images, level])
        hits[rank] = np.where(truths[:, level] == GAP, np.nan, right / np.bincount(images))
    return pd.DataFrame(hits | {"above": above, "tied": tied})


def _places(marks: Bools) -> tuple[Ints, Ints]:
    """As `np.nonzero`, which is many times slower on two axes."""
    return np.divmod(np.flatnonzero(marks), marks.shape[1])


def _counts(marks: Bools) -> Ints:
    """The marks in each row. NumPy counts one row many times faster than along an axis."""
    return np.fromiter(map(np.count_nonzero, marks), int, len(marks))


def by_image(hits: pd.DataFrame) -> pd.DataFrame:
    """Each image's value of each metric in %, such that a column's mean is the metric.

    `hierarchical` is the mean accuracy of the six levels (formula 4). Gaps leave a level's
    denominator, so a hit weighs more at a level that fewer images have.
    """
    values = hits[HITS] * 100
    levels = values[LEVEL_HITS].dropna(axis=1, how="all")
    return values.assign(hierarchical=(levels / levels.notna().mean()).fillna(0).mean(axis=1))


def summarise(hits: pd.DataFrame) -> dict[str, float]:
    """Each metric in %."""
    return by_image(hits).mean().dropna().to_dict()


def episode_accuracy(
    above: Ints, tied: Ints, classes: int, ways: int = 50, episodes: int = 6000, seed: int = 0
) -> float:
    """Top-1 in % over random episodes of `ways` out of `classes`, one image of each class.

    Only the number of rivals that beat or tie an image's own class matters, so an episode draws
    how many of those it holds instead of scoring the image again.
    """
    random, ways = np.random.default_rng(seed), min(ways, classes)
    images = random.integers(len(above), size=episodes * ways)
    above, ties = above[images], tied[images] - 1
    beaten = random.hypergeometric(above, classes - 1 - above, ways - 1) > 0
    above, ties = above[~beaten], ties[~beaten]
    shared = random.hypergeometric(ties, classes - 1 - above - ties, ways - 1) + 1
    return 100 * float((1 / shared).sum() / len(images))
