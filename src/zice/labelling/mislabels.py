"""Find plates whose caption is probably wrong, by asking a model that has not seen them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import softmax

from zice.arrays import Bools, Floats, Ints
from zice.config.models import Tree
from zice.evaluation.safe import Calibration, Guesses
from zice.models.tree import model as tree
from zice.models.tree.folds import Folds
from zice.models.tree.neighbourhoods import neighbourhoods
from zice.ranks import LEVELS
from zice.study.tasks import ModelInputs
from zice.taxonomy.tree import GAP, lineage_codes

MIN_CONFIDENCE = 0.7
MAX_OWN_PROBABILITY = 0.02
MIN_RELATIVES = 3  # without plates of its own taxon to compare with, any plate looks misplaced


def likely_mislabelled(inputs: ModelInputs, settings: Tree) -> pd.DataFrame:
    """The suspect plates, likeliest first, with the coarsest rank at which the model objects."""
    dataset = inputs.dataset
    task = inputs.task_of(dataset.plates, dataset.plates[:0], seed=0)
    folds = Folds.random(task)
    weights, _ = tree.stack(task, settings, folds, np.ones(len(task.lineages), bool))
    # With relatives side by side, a taxon's probability is the sum of one run of columns.
    by_lineage = np.lexsort(task.lineages.T[::-1])
    classes = dataset.classes.iloc[by_lineage]
    lineages = lineage_codes(classes)
    labels = np.argsort(by_lineage)[task.train.labels]
    truths = lineages[labels]

    order, parts, objections = [], [], []
    for rows, terms in tree.out_of_fold(task, settings, folds):
        comparable = _relatives(truths[rows], np.delete(truths, rows, axis=0)) >= MIN_RELATIVES
        scorer = terms.scorer(weights)
        queries, prototypes = scorer.embed(task.train.features[rows]), scorer.prototypes[by_lineage]
        examined = _examine(queries, labels[rows], comparable, prototypes, lineages)
        for block, guesses, rivals in examined:
            objections.append(rivals)
            parts.append(guesses)
            order.append(rows[block])

    rows, guesses, rivals = np.concatenate(order), Guesses.join(parts), np.vstack(objections)
    confidence = Calibration.fit(guesses, truths[rows]).probability(guesses)
    objects = (rivals != GAP) & (confidence >= MIN_CONFIDENCE)
    suspects = np.flatnonzero(objects.any(axis=1))
    levels = objects[suspects].argmax(axis=1)
    found = dataset.plates.query("label >= 0").iloc[rows[suspects]]
    suggested = classes.iloc[rivals[suspects, levels]]
    table = found[["file", "name", "species", "source"]].assign(
        rank=np.array(LEVELS)[levels],
        labelled_taxon=found[list(LEVELS)].to_numpy()[np.arange(len(levels)), levels],
        suggested_taxon=suggested[list(LEVELS)].to_numpy()[np.arange(len(levels)), levels],
        suggested_species=suggested["species"].to_numpy(),
        probability=confidence[suspects, levels],
    )
    return table.sort_values(["probability", "file"], ascending=[False, True])


def _examine(
    queries: Floats, labels: Ints, comparable: Bools, prototypes: Floats, lineages: Ints
) -> Iterator[tuple[Ints, Guesses, Ints]]:
    """Blocks of plates, with the model's guesses and its `_objections`."""
    for block, species in neighbourhoods(queries, labels, prototypes, lineages):
        scores, near = queries[block] @ prototypes[species].T, lineages[species]
        guesses, truths = Guesses.of(scores, near), lineages[labels[block]]
        # Only a plate for which another taxon has the better odds needs a closer look.
        likely = guesses.predictors[..., 0] > 0
        doubted = comparable[block] & ~guesses.right(truths) & likely
        rivals = _objections(scores, truths, near, doubted, guesses.taxa)
        if len(species) < len(prototypes):
            # The species that were left out may yet speak for the plate's own taxon.
            few = np.flatnonzero((rivals != GAP).any(axis=1))
            scores = queries[block[few]] @ prototypes.T
            rivals[few] = _objections(
                scores, truths[few], lineages, doubted[few], guesses.taxa[few]
            )
        yield block, guesses, rivals


def _relatives(plates: Ints, others: Ints) -> Ints:
    """(plates, levels): how many of the other plates are in each of a plate's taxa."""
    size = max(plates.max(), others.max()) + 2
    counts = [
        np.bincount(b + 1, minlength=size)[a + 1] for a, b in zip(plates.T, others.T, strict=True)
    ]
    return np.column_stack(counts) * (plates != GAP)


def _objections(
    scores: Floats, truths: Ints, lineages: Ints, doubted: Bools, guessed: Ints
) -> Ints:
    """Where a plate's own taxon is all but ruled out: the likeliest species of the guessed one."""
    rivals = np.full(truths.shape, GAP)
    for plate in np.flatnonzero(doubted.any(axis=1)):
        shares = softmax(scores[plate])
        for level in np.flatnonzero(doubted[plate]):
            taxa = lineages[:, level]
            if shares[taxa == truths[plate, level]].sum() <= MAX_OWN_PROBABILITY:
                inside = shares * (taxa == guessed[plate, level])
                # The first of any that tie, which rounding must not choose among.
                rivals[plate, level] = (inside >= inside.max() * (1 - 1e-4)).argmax()
    return rivals
