"""The model to label with: `best` refitted on all labelled plates, and calibrated out of fold."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold

from zice.arrays import Floats, unit_rows
from zice.config.models import Tree
from zice.evaluation.safe import Calibration, Guesses
from zice.models.base import Task, score_blocks
from zice.models.tree import model as tree
from zice.models.tree.final import FinalModel, familiarity
from zice.models.tree.folds import FOLDS, NO_FOLD, Folds, with_plates
from zice.ranks import LEVELS, LINEAGE
from zice.study.tasks import ModelInputs

MAX_QUERIES = 2000  # of each fold; more would not calibrate better
UNFAMILIAR_SHARE = 0.03  # the share of real plates that may be refused as unfamiliar


def fit_final_model(inputs: ModelInputs, settings: Tree, decoys: Floats) -> FinalModel:
    plates, taxa = inputs.dataset.plates, _taxa(inputs)
    task = _task_over(taxa, inputs)
    order = np.argsort(plates["label"].to_numpy() < 0, kind="stable")  # as in `Folds`
    folds, species = _folds(plates.iloc[order]), taxa["species"].notna().to_numpy()
    exemplars = unit_rows(inputs.features.of(plates))

    random = np.random.default_rng(0)
    guesses, truths, familiar, unknown = [], [], [], []
    for rows, kept in folds:
        # The whole fit is repeated, so that neither the weights nor the offset have met this fold.
        terms, scorer = tree.fit_terms(
            with_plates(task, kept), settings, folds.among(kept), species
        )
        rows = random.permutation(rows)[:MAX_QUERIES]
        # As with new scans, the candidates are the known species, and the true one may be missing.
        known = terms.seen | terms.photographed
        blocks = score_blocks(scorer.embed(task.train.features[rows]), scorer.prototypes[known])
        guesses += [Guesses.of(scores, task.lineages[known]) for _, scores in blocks]
        truths.append(task.lineages[task.train.labels[rows]])
        familiar.append(familiarity(exemplars[order[rows]], exemplars[order[kept]], decoys))
        unknown.append((species & ~known).sum())

    terms, scorer = tree.fit_terms(task, settings, folds, species)
    photographs = unit_rows(inputs.photograph_features).reshape(-1, exemplars.shape[1])
    return FinalModel(
        taxa=taxa,
        prototypes=scorer.prototypes,
        whiten=terms.whiten,
        calibration=Calibration.fit(Guesses.join(guesses), np.vstack(truths)),
        exemplars=np.vstack([exemplars, photographs]).astype(np.float16),
        plates=len(plates),
        decoys=decoys,
        min_familiarity=max(float(np.quantile(np.concatenate(familiar), UNFAMILIAR_SHARE)), 0),
        unknown_species=max(float(np.mean(unknown)), 1),
    )


def _taxa(inputs: ModelInputs) -> pd.DataFrame:
    """The classes; other photographed species; then each higher taxon, for its unknown species."""
    tables = inputs.dataset.classes, inputs.photographs, inputs.dataset.plates
    placed = pd.concat(table.reindex(columns=["species", *LINEAGE, "english"]) for table in tables)
    species = placed.dropna(subset="species").drop_duplicates("species")
    higher = [
        placed[list(LINEAGE[:depth])].dropna(subset=LINEAGE[depth - 1]).drop_duplicates()
        for depth in range(1, len(LEVELS) + 1)
    ]
    return pd.concat([species, *higher], ignore_index=True).astype("str")


def _task_over(taxa: pd.DataFrame, inputs: ModelInputs) -> Task:
    def padded(vectors: Floats) -> Floats:
        return np.pad(vectors, [(0, len(taxa) - len(vectors)), (0, 0)])

    dense = {name: padded(v) for name, v in inputs.embeddings.items() if isinstance(v, np.ndarray)}
    wider = replace(inputs, dataset=replace(inputs.dataset, classes=taxa), embeddings=dict(dense))
    return wider.task_of(inputs.dataset.plates, inputs.dataset.plates[:0], seed=0)


def _folds(plates: pd.DataFrame) -> Folds:
    """By book where there are enough, so that the reliability holds on books never seen.

    All of a book's plates leave with it, but only those captioned with a species are asked about.
    Many reviewed plates are there because the model got them right.
    """
    asked = ((plates["label"] >= 0) & ~plates["reviewed"]).to_numpy()
    books = plates["source"].fillna("")
    numbers, sizes = np.full(len(plates), NO_FOLD), books[asked].value_counts()
    if len(sizes) < FOLDS or sizes.max() > asked.sum() / 2:
        numbers[asked] = np.random.default_rng(0).permutation(asked.sum()) % FOLDS
    else:
        groups = books[asked]
        for fold, (_, rows) in enumerate(GroupKFold(FOLDS).split(groups, groups=groups)):
            numbers[books.isin(groups.iloc[rows])] = fold
    return Folds(numbers, asked)
