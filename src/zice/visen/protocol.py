"""Xian et al.'s protocol: top-1 averaged over classes, with and without seen classes as rivals."""

import numpy as np
import pandas as pd

from zice.arrays import Bools, Floats, Ints
from zice.evaluation.generalised import harmonic_bias, harmonic_mean, per_class_top1

Results = dict[str, dict[str, float]]  # setting, metric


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


def split_results(scores: Floats, images: pd.DataFrame) -> Results:
    """Every setting's metrics, from the `scores` of a split's `images` (`label, role`)."""
    labels, classes = images["label"].to_numpy(), np.arange(scores.shape[1])

    def cases(*roles: str) -> tuple[Floats, Ints]:
        rows = images["role"].isin(roles).to_numpy()
        return scores[rows], labels[rows]

    def has_images(*roles: str) -> Bools:
        return np.isin(classes, labels[images["role"].isin(roles)])

    results = {
        "validation": {"top1": zero_shot_top1(*cases("validation"))},
        "zsl": {"top1": zero_shot_top1(*cases("test_unseen"))},
    }
    if has_images("test_seen").any():
        candidates = np.flatnonzero(has_images("train", "validation"))
        held_out, answers = cases("validation_seen", "validation")
        bias = harmonic_bias(
            held_out[:, candidates],
            np.searchsorted(candidates, answers),
            has_images("train")[candidates],
        )
        test, seen = cases("test_seen", "test_unseen"), ~has_images("test_unseen")
        results["seen_unseen"] = generalised_top1(*test, seen)
        results["calibrated"] = generalised_top1(*test, seen, bias)
    return results


def results_table(results: Results) -> pd.DataFrame:
    rows = [(setting, *item) for setting, metrics in results.items() for item in metrics.items()]
    return pd.DataFrame(rows, columns=["setting", "metric", "value"])
