"""Find plates whose caption is probably wrong, by asking a model that has not seen them."""

import numpy as np
import pandas as pd
from scipy.special import softmax

from zice.config.models import Tree
from zice.evaluation.safe import Calibration, Guesses
from zice.experiments.tasks import Material
from zice.models import tree
from zice.models.base import score_blocks
from zice.models.tree_terms import embed
from zice.taxonomy.ranks import LEVELS

LEAST_CONFIDENCE = 0.7
LEAST_RELATIVES = 3  # without plates of its own taxon to compare with, any plate looks misplaced
MOST_OWN_PROBABILITY = 0.02


def likely_mislabelled(material: Material, settings: Tree) -> pd.DataFrame:
    """The suspect plates, likeliest first, with the coarsest rank at which the model objects."""
    dataset = material.dataset
    plates = dataset.plates.query("label >= 0").reset_index(drop=True)
    task = material.task_of(dataset.plates, plates[:0], seed=0)
    folds, lineages = tree.random_folds(task), task.lineages
    weights, _ = tree.stack(task, settings, folds, np.ones(len(lineages), bool))
    truths = lineages[task.train.labels]

    order, parts, own, likeliest, relatives = [], [], [], [], []
    for rows, terms in tree.out_of_fold(task, settings, folds):
        others = np.delete(truths, rows, axis=0)
        counts = [np.bincount(t + 1, minlength=lineages.max() + 2) for t in others.T]
        relatives.append(
            np.column_stack([c[t + 1] for c, t in zip(counts, truths[rows].T, strict=True)])
        )
        queries = embed(terms.whiten, task.train.features[rows])
        for block, scores in score_blocks(queries, terms.prototypes(weights)):
            shares, labels = softmax(scores, axis=1), truths[rows[block]]
            same = (labels[:, [n]] == lineages[:, n] for n in range(len(LEVELS)))
            own.append(np.column_stack([(shares * mask).sum(axis=1) for mask in same]))
            parts.append(Guesses.of(scores, lineages))
            guessed = (parts[-1].taxa[:, [n]] == lineages[:, n] for n in range(len(LEVELS)))
            likeliest.append(np.column_stack([(shares * mask).argmax(axis=1) for mask in guessed]))
        order.append(rows)

    rows, guesses = np.concatenate(order), Guesses.join(parts)
    confidence = Calibration.fit(guesses, truths[rows]).probability(guesses)
    objects = (confidence >= LEAST_CONFIDENCE) & (np.vstack(own) <= MOST_OWN_PROBABILITY)
    objects &= (np.vstack(relatives) >= LEAST_RELATIVES) & (truths[rows] >= 0)
    suspects = np.flatnonzero(objects.any(axis=1))
    levels = objects[suspects].argmax(axis=1)
    suggested = dataset.classes.iloc[np.vstack(likeliest)[suspects, levels]]
    found = plates.iloc[rows[suspects]]
    table = found[["file", "name", "species", "source"]].assign(
        rank=np.array(LEVELS)[levels],
        labelled_taxon=found[list(LEVELS)].to_numpy()[np.arange(len(levels)), levels],
        suggested_taxon=suggested[list(LEVELS)].to_numpy()[np.arange(len(levels)), levels],
        suggested_species=suggested["species"].to_numpy(),
        probability=confidence[suspects, levels],
    )
    return table.sort_values(["probability", "file"], ascending=[False, True])
