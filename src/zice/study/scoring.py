"""Score a fit in each setting of the study."""

import numpy as np
import pandas as pd
import scipy

from zice.arrays import Ints
from zice.dataset.tables import Dataset
from zice.evaluation.generalised import harmonic_mean, novelty, per_class_mean
from zice.evaluation.metrics import judge
from zice.evaluation.safe import Calibration, Guesses
from zice.models.base import score_blocks
from zice.ranks import LEVELS
from zice.study.runs import Fit
from zice.taxonomy.tree import GAP

RELIABILITIES = (0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def predictions(
    fit: Fit, dataset: Dataset, plates: pd.DataFrame, candidates: Ints | slice = slice(None)
) -> pd.DataFrame:
    """What `judge` says of each plate, with its `digest`."""
    (truths,), lineages = dataset.lineages_of(plates), dataset.lineages[candidates]
    blocks = score_blocks(fit.of(plates), fit.prototypes[candidates])
    hits = pd.concat([judge(scores, truths[rows], lineages) for rows, scores in blocks])
    return hits.assign(digest=plates["digest"].to_numpy())


def seen_unseen(fit: Fit, dataset: Dataset) -> dict[str, float]:
    """Per-class top-1 with all species as candidates, and how well novelty tells the two apart."""
    plates = dataset.plates_of(fit.run)
    seen = np.isin(dataset.classes.index, plates.query("split == 'train'")["label"])
    metrics, novelties = {}, []
    for name, group in (
        ("seen", plates.query("held_out")),
        ("unseen", plates.query("split == 'test'")),
    ):
        if group.empty:
            return {}
        hits = predictions(fit, dataset, group)["top1"]
        metrics[name] = per_class_mean(hits.to_numpy(), group["label"].to_numpy())
        blocks = score_blocks(fit.of(group), fit.prototypes)
        novelties.append(np.concatenate([novelty(scores, seen) for _, scores in blocks]))
    pairs = len(novelties[0]) * len(novelties[1])
    ordered = scipy.stats.mannwhitneyu(novelties[1], novelties[0]).statistic
    return metrics | {
        "harmonic": float(harmonic_mean(metrics["seen"], metrics["unseen"])),
        "novelty_auroc": 100 * ordered / pairs,
    }


def safe_answers(
    fit: Fit, dataset: Dataset, plates: pd.DataFrame, reliability: float
) -> dict[str, dict[str, float]]:
    """Coverage and precision of each rank, calibrated on validation, by subset name."""

    def guess(group: pd.DataFrame) -> tuple[Guesses, Ints]:
        blocks = score_blocks(fit.of(group), fit.prototypes)
        guesses = Guesses.join([Guesses.of(scores, dataset.lineages) for _, scores in blocks])
        return guesses, dataset.lineages_of(group)[0]

    calibration = Calibration.fit(
        *guess(dataset.plates_of(fit.run).query("usable and split == 'validation'"))
    )
    guesses, truths = guess(plates)
    # A finer answer names the coarser ranks too, so those come from its own lineage.
    answers = {
        name: guesses.lineages(calibration.safe_levels(guesses, wanted), dataset.lineages)
        for name, wanted in (
            {"all": reliability} | {f"reliability:{r}": r for r in RELIABILITIES}
        ).items()
    }
    return {name: depth_metrics(given, truths) for name, given in answers.items()}


def depth_metrics(given: Ints, truths: Ints) -> dict[str, float]:
    """For each rank, the share of all plates whose answer reaches it or ends there, in %.

    An answer reaches a rank that its lineage lacks by naming a finer one, and is judged by that:
    a fish has no class, but its order says more. So the shares that end at each rank add up.
    """
    metrics: dict[str, float] = {}
    plates = np.arange(len(given))
    ends, known = (np.where(t != GAP, range(len(LEVELS)), -1).max(axis=1) for t in (given, truths))
    for level, rank in enumerate(LEVELS):
        named = level + (given[:, level:] != GAP).argmax(axis=1)
        right = given[plates, named] == truths[plates, named]
        judged = named <= known  # a caption that gives only the family cannot judge a genus
        shares = {
            "coverage": ends >= level,
            "precision": right[judged & (ends >= level)],
            "final_share": ends == level,
            "final_precision": right[judged & (ends == level)],
        }
        metrics |= {
            f"{rank}_{name}": 100 * hits.mean() for name, hits in shares.items() if hits.size
        }
    return metrics
