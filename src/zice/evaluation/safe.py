"""Calibrated probabilities at every rank, and the safe answer: the finest taxon to rely on."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy
from scipy.special import expit, logit

from zice.arrays import Bools, Floats, Ints
from zice.taxonomy.tree import GAP

NO_ANSWER = -1
MIN_ANSWERS = 10
MAX_RISK = 3  # times the allowed error, for any one answer: at 90%, none is below 70%
NEVER = 2.0  # a threshold that no probability meets


def taxon_mass(probabilities: Floats, codes: Ints) -> Floats:
    """(images, taxa): the probabilities of the candidates, summed by their taxon at one level."""
    # Relatives mostly lie together, and their runs are quicker to add than the matrix product.
    starts = np.flatnonzero(np.diff(codes, prepend=GAP - 1))
    if len(starts) < len(codes):
        probabilities, codes = np.add.reduceat(probabilities, starts, axis=1), codes[starts]
    if np.array_equal(codes, np.arange(len(codes))):
        return probabilities
    named = np.flatnonzero(codes != GAP)
    members = (np.ones(len(named), probabilities.dtype), (named, codes[named]))
    return probabilities @ scipy.sparse.csr_array(members, (len(codes), max(codes.max() + 1, 1)))


@dataclass(frozen=True)
class Guesses:
    """Each image's likeliest taxon at each level."""

    taxa: Ints  # (images, levels)
    predictors: Floats  # (images, levels, 3): log-odds, total score and 1, for calibration

    @classmethod
    def of(cls, scores: Floats, candidates: Ints) -> Self:
        """From (images, candidates) scores and the candidates' lineages."""
        highest = scores.max(axis=1, keepdims=True)
        probabilities = np.exp(scores - highest)
        sums = probabilities.sum(axis=1, keepdims=True)
        probabilities /= sums
        total = highest + np.log(sums)
        taxa, predictors = [], []
        for codes in candidates.T:
            mass = taxon_mass(probabilities, codes)
            taxa.append(np.where(codes.max() == GAP, GAP, mass.argmax(axis=1)))
            # The total score is low where no candidate fits, as when the species is missing.
            odds = logit(mass.max(axis=1).clip(1e-4, 1 - 1e-4))
            predictors.append(np.column_stack([odds, total[:, 0], np.ones(len(odds))]))
        return cls(np.column_stack(taxa), np.stack(predictors, axis=1))

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(np.vstack([p.taxa for p in parts]), np.vstack([p.predictors for p in parts]))

    def __getitem__(self, images: Bools) -> Self:
        return type(self)(self.taxa[images], self.predictors[images])

    def members(self, levels: Ints, candidates: Ints) -> Ints:
        """For each image, a row of `candidates` within its guess at `levels`; 0 if `NO_ANSWER`."""
        members = np.zeros(len(levels), int)
        for level in np.unique(levels[levels != NO_ANSWER]):
            taxa, first = np.unique(candidates[:, level], return_index=True)
            rows = levels == level
            members[rows] = first[np.searchsorted(taxa, self.taxa[rows, level])]
        return members

    def lineages(self, levels: Ints, candidates: Ints) -> Ints:
        """(images, levels): the lineage of each image's guess at `levels`, and gaps below it."""
        given = np.arange(candidates.shape[1]) <= levels[:, None]
        return np.where(given, candidates[self.members(levels, candidates)], GAP)

    def right(self, truths: Ints) -> Bools:
        return (self.taxa == truths) & (truths != GAP)


@dataclass(frozen=True)
class Calibration:
    """Turns guesses into probabilities. Fitted on plates that the model has not learnt from."""

    weights: Floats  # (levels, 3)
    probabilities: Floats  # (plates, levels) of those plates, and whether each guess was right,
    right: Bools  # kept so that thresholds can be set for any reliability

    @classmethod
    def fit(cls, guesses: Guesses, truths: Ints) -> Self:
        right = guesses.right(truths)
        weights = np.array(
            list(map(_logistic, guesses.predictors.swapaxes(0, 1), right.T, strict=True))
        )
        return cls(weights, expit((guesses.predictors * weights).sum(axis=2)), right)

    def probability(self, guesses: Guesses) -> Floats:
        """(images, levels): the probability that each guess is right."""
        return expit((guesses.predictors * self.weights).sum(axis=2))

    def thresholds(self, reliability: float) -> Floats:
        """The lowest probability at which each level answers.

        From fine to coarse, each level is held to `reliability` on the plates that no finer level
        has answered. Easy plates therefore cannot pad a coarse level's figure.
        """
        thresholds = np.full(self.right.shape[1], NEVER)
        waiting = np.ones(len(self.right), bool)
        for level in reversed(range(len(thresholds))):
            order = np.argsort(-self.probabilities[waiting, level], kind="stable")
            claimed = self.probabilities[waiting, level][order]
            right = self.right[waiting, level][order]
            counts = np.arange(1, len(order) + 1)
            # Both the calibrated and the counted share must hold: either alone is often lucky.
            holds = np.minimum(claimed.cumsum(), right.cumsum()) >= reliability * counts
            holds &= claimed >= 1 - MAX_RISK * (1 - reliability)
            if (last := np.flatnonzero(holds & (counts >= MIN_ANSWERS))).size:
                thresholds[level] = claimed[last[-1]]
            waiting &= self.probabilities[:, level] < thresholds[level]
        return thresholds

    def safe_levels(
        self, guesses: Guesses, reliability: float, strict: Bools | bool = False
    ) -> Ints:
        """For each image the finest level that is safe, or `NO_ANSWER`.

        A guess marked in `strict` (images, levels) must also meet the reliability on its own.
        """
        least = np.maximum(self.thresholds(reliability), reliability * strict)
        safe = (self.probability(guesses) >= least) & (guesses.taxa != GAP)
        return np.where(safe, np.arange(safe.shape[1]), NO_ANSWER).max(axis=1)


def _logistic(predictors: Floats, right: Bools) -> Floats:
    """Logistic regression, drawn slightly towards the uncalibrated probability."""
    start = np.array([1.0, 0, 0])
    centre = predictors.mean(axis=0) * [0, 1, 0]

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds, moved = (predictors - centre) @ weights, weights - start
        gradient = (expit(odds) - right) @ (predictors - centre) + moved
        return np.logaddexp(0, np.where(right, -odds, odds)).sum() + moved @ moved / 2, gradient

    weights = scipy.optimize.minimize(loss, start, jac=True).x
    return weights - [0, 0, centre @ weights]
