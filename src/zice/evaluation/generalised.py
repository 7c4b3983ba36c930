"""Generalised zero-shot learning: seen and unseen classes compete."""

import numpy as np
from scipy.special import logsumexp

from zice.arrays import Bools, Floats, Ints


def top1_hits(scores: Floats, labels: Ints) -> Floats:
    """For each image, whether its label's column wins. A tie counts by its expected value."""
    winners = scores == scores.max(axis=1, keepdims=True)
    return winners[np.arange(len(labels)), labels] / np.count_nonzero(winners, axis=1)


def harmonic_mean(seen: float | Floats, unseen: float | Floats) -> Floats:
    return 2 * seen * unseen / np.maximum(seen + unseen, 1e-12)


def harmonic_bias(scores: Floats, labels: Ints, seen: Bools) -> float:
    """What to take off seen classes' scores for the best harmonic mean (Chao et al. 2016).

    `seen` marks the columns of `scores`, for all images alike or for each.
    """
    rows, seen = np.arange(len(labels)), np.broadcast_to(seen, scores.shape)
    is_seen = seen[rows, labels]
    margins = np.where(seen, scores, -np.inf).max(1) - np.where(seen, -np.inf, scores).max(1)
    if is_seen.all() or not is_seen.any() or not np.isfinite(margins).any():
        return 0.0
    hits = top1_hits(np.where(seen == is_seen[:, None], scores, -np.inf), labels)
    # Percentiles, not every margin: the exact optimum would follow single images.
    biases = np.percentile(margins[np.isfinite(margins)], np.arange(2, 99, 2))
    right = hits * ((margins > biases[:, None]) == is_seen)
    means = harmonic_mean(right[:, is_seen].mean(axis=1), right[:, ~is_seen].mean(axis=1))
    return float(biases[means.argmax()])


def novelty(scores: Floats, seen: Bools) -> Floats:
    """The log-odds that an image shows a class without training images."""
    return logsumexp(scores[:, ~seen], axis=1) - logsumexp(scores[:, seen], axis=1)


def per_class_top1(scores: Floats, labels: Ints) -> float:
    """Top-1 in %, averaged over the classes. `labels` are columns of `scores`."""
    return per_class_mean(top1_hits(scores, labels), labels)


def per_class_mean(hits: Floats, labels: Ints) -> float:
    """The mean in % of each class's mean hit, over the classes that have an image."""
    _, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return 100 * float((np.bincount(classes, hits) / sizes).mean())
