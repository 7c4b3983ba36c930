"""How far the verification set lies from the collection and its prototypes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import Floats, unit_rows
from zice.dataset.tables import Dataset
from zice.models.base import score_blocks
from zice.ranks import LEVELS
from zice.study.maps import separation
from zice.study.runs import Fit, load_fits

MAX_MAPPED = 700  # points of each kind


def compared_plates(
    dataset: Dataset, verification: pd.DataFrame, source: str | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The collection's own test plates, and the verification set: the book `source`, if given."""
    plates = dataset.plates.sort_values("digest")
    others = plates[plates["source"] == source] if source else verification
    return plates[(plates["split"] == "test") & ~plates["digest"].isin(others["digest"])], others


def fit_without(source: str | None, runs: Path) -> Fit:
    return next(fit for fit in load_fits(runs) if fit.run.without_source == (source or ""))


def first_guesses(
    fits: dict[str, Fit], dataset: Dataset, own: pd.DataFrame, others: pd.DataFrame
) -> pd.DataFrame:
    """Each model's first guess for each of `others`, and how well it tells those from `own`."""
    if others.empty:
        return pd.DataFrame()
    truth = others[list(LEVELS)].add_prefix("true_").assign(file=others["file"])
    tables = []
    for model, fit in fits.items():
        blocks = score_blocks(fit.of(others), fit.prototypes)
        first = np.concatenate([scores.argmax(axis=1) for _, scores in blocks])
        guessed = dataset.classes.iloc[first][list(LEVELS)].set_axis(truth.index)
        points = _without_offsets(fit)
        apart = separation(points.of(own), points.of(others))
        tables.append(truth.join(guessed).assign(separation=apart, model=model))
    return pd.concat(tables)


def points_to_map(
    fit: Fit, dataset: Dataset, own: pd.DataFrame, others: pd.DataFrame
) -> tuple[pd.DataFrame, Floats]:
    """`phylum, kind` of some prototypes, own plates and others, and their vectors."""
    fit, own, others = _without_offsets(fit), own.head(MAX_MAPPED), others.head(MAX_MAPPED)
    species = dataset.classes.sample(min(MAX_MAPPED, len(dataset.classes)), random_state=0)
    kinds = {"prototype": species, "plate": own, "verification": others}
    points = pd.concat(table[["phylum"]].assign(kind=kind) for kind, table in kinds.items())
    # Plates lie far outside the unit sphere of the prototypes; only their direction decides.
    vectors = np.vstack([fit.prototypes[species.index], fit.of(own), fit.of(others)])
    return points, unit_rows(vectors.astype(np.float32))


def _without_offsets(fit: Fit) -> Fit:
    """The vectors as points. A last column that is 1 for every plate only adds to the scores."""
    if fit.queries.shape[1] == 1 or (fit.queries[:, -1] != 1).any():
        return fit
    return replace(fit, queries=fit.queries[:, :-1], prototypes=fit.prototypes[:, :-1])
