"""Gaussians on the tree: each taxon's mean is its parent's plus noise.

One pass up and one down give the posterior of every taxon, seen or not, in linear time.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from zice.arrays import Bools, Floats, Ints
from zice.taxonomy.tree import GAP


@dataclass(frozen=True)
class Posterior:
    means: Floats  # (classes, d)
    variances: Floats  # (classes,), in units of the variance of one image
    observed: Bools  # (classes,): the species itself has images


def tree_posterior(
    features: Floats, lineages: Ints, classes: Ints, variances: Sequence[float]
) -> Posterior:
    """The posterior of `classes` (their lineages), given images and theirs.

    `variances` has one value for each level. The root's mean is zero.
    """
    paths = _fill_gaps(np.vstack([lineages, classes]))
    images, wanted = paths[: len(lineages)], paths[len(lineages) :]
    # For each level: its taxa that have images, one image of each, and every image's taxon.
    levels = [np.unique(taxa, return_index=True, return_inverse=True) for taxa in images.T]

    # Up: what the images below a taxon say of its mean, as a precision and a weighted sum.
    messages, children = [], np.arange(len(images))
    precision, total = np.ones(len(images), np.float32), features
    for (taxa, example, of_image), variance in zip(levels[::-1], variances[::-1], strict=True):
        gather = group_sums(of_image[children], len(taxa))
        precision, total = gather @ precision, gather @ total
        keep = 1 / (1 + variance * precision)
        messages.append((keep, total))
        precision, total, children = precision * keep, total * keep[:, None], example

    # Down: a taxon's mean is its parent's, moved towards its own images.
    means = np.zeros((len(classes), features.shape[1]), np.float32)
    spread = np.zeros(len(classes), np.float32)
    mean, var = np.zeros((1, features.shape[1]), np.float32), np.zeros(1, np.float32)
    parent_of = np.zeros(len(images), int)
    pictured = np.array(
        [np.isin(own, taxa) for own, (taxa, *_) in zip(wanted.T, levels, strict=True)]
    )
    for level, (taxa, example, of_image) in enumerate(levels):
        (keep, total), parents, variance = messages.pop(), parent_of[example], variances[level]
        mean = (mean[parents] + variance * total) * keep[:, None]
        var = variance * keep + keep**2 * var[parents]
        # A class takes the posterior of its finest taxon that has images.
        ends = pictured[level] & ~pictured[level + 1 :].any(axis=0)
        rows = np.searchsorted(taxa, wanted[ends, level])
        spread += variance
        means[ends], spread[ends], parent_of = mean[rows], var[rows], of_image
    return Posterior(means, spread, pictured[-1])


def group_sums(groups: Ints, count: int) -> scipy.sparse.csr_array:
    """The matrix that adds up the rows of each group."""
    size = len(groups)
    return scipy.sparse.csr_array(
        (np.ones(size, np.float32), (groups, np.arange(size))), (count, size)
    )


def _fill_gaps(lineages: Ints) -> Ints:
    """Give each gap a taxon that only the next finer one is in, so that gaps share nothing."""
    filled = lineages.astype(np.int64)
    below = np.arange(len(lineages))
    for taxa in filled.T[::-1]:
        taxa[:] = below = np.where(taxa == GAP, taxa.max(initial=0) + 1 + below, taxa)
    return filled
