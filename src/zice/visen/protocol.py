"""Xian et al.'s protocol: top-1 averaged over classes, with and without seen classes as rivals."""

import numpy as np
import pandas as pd

from zice.arrays import Bools, Floats, Ints
from zice.evaluation.generalised import harmonic_mean, per_class_top1


def zero_shot_top1(scores: Floats, labels: Ints) -> float:
    """Per-class top-1 when only the classes of these images are candidates."""
    candidates, columns = np.unique(labels, return_inverse=True)
    return per_class_top1(scores[:, candidates], columns)


def generalised_top1(
    scores: Floats, labels: Ints, seen: Bools, bias: float = 0
) -> dict[str, float]:
    """`seen`, `unseen` and `harmonic`, with `bias` taken off the columns that `seen` marks."""
    scores, of_seen = scores - bias * seen, seen[labels]
    on_seen, on_unseen = (
        per_class_top1(scores[rows], labels[rows]) for rows in (of_seen, ~of_seen)
    )
    harmonic = float(harmonic_mean(on_seen, on_unseen))
    return {"seen": on_seen, "unseen": on_unseen, "harmonic": harmonic}


def with_best(scores: pd.DataFrame) -> pd.DataFrame:
    """Name each `model`, and repeat as `best` the one that leads its split on validation."""
    scores = scores.assign(model=scores["method"] + "-" + scores["features"])
    winners = scores.query("setting == 'validation'").groupby("subset")["value"].idxmax()
    best = scores.merge(scores.loc[winners, ["subset", "features", "method"]])
    return pd.concat([scores, best.assign(model="best")])
