"""Embed the verification set beside the prototypes, and measure how far it lies from them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import unit_rows
from zice.dataset.tables import Dataset
from zice.models.base import score_blocks
from zice.storage.artifacts import save_table
from zice.study.maps import separation, tsne
from zice.study.runs import Fit, load_fits
from zice.taxonomy.ranks import LEVELS

MAPPED = 700  # points of each kind


def run(
    illustrations: Path,
    classes: Path,
    splits: Path,
    verification: Path,
    runs: list[Path],
    source: str | None,
    perplexity: float,
    iterations: int,
    prototype_map: Path,
    shift: Path,
) -> None:
    """The map is of the first model in `runs`."""
    dataset = Dataset.load(illustrations, classes, splits)
    plates = dataset.plates.sort_values("digest")
    others = plates[plates["source"] == source] if source else pd.read_parquet(verification)
    own = plates[(plates["split"] == "test") & ~plates["digest"].isin(others["digest"])]
    fits = {folder.name: _blind_fit(folder, source) for folder in runs}

    tables = [
        _guesses(fit, dataset, own, others).assign(model=name)
        for name, fit in fits.items()
        if len(others)
    ]
    save_table(pd.concat(tables) if tables else pd.DataFrame(), shift)

    fit = _without_offsets(fits[runs[0].name])
    species = dataset.classes.sample(min(MAPPED, len(dataset.classes)), random_state=0)
    kinds = {"prototype": species, "plate": own.head(MAPPED), "verification": others.head(MAPPED)}
    points = pd.concat(table[["phylum"]].assign(kind=kind) for kind, table in kinds.items())
    # Plates lie far outside the unit sphere of the prototypes; only their direction decides.
    vectors = np.vstack(
        [fit.prototypes[species.index], fit.of(kinds["plate"]), fit.of(kinds["verification"])]
    )
    points[["x", "y"]] = tsne(unit_rows(vectors.astype(np.float32)), perplexity, iterations)
    save_table(points, prototype_map)


def _blind_fit(folder: Path, source: str | None) -> Fit:
    return next(fit for fit in load_fits(folder) if fit.run.without_source == (source or ""))


def _without_offsets(fit: Fit) -> Fit:
    """The vectors as points. A last column that is 1 for every plate only adds to the scores."""
    if fit.queries.shape[1] == 1 or (fit.queries[:, -1] != 1).any():
        return fit
    return replace(fit, queries=fit.queries[:, :-1], prototypes=fit.prototypes[:, :-1])


def _guesses(fit: Fit, dataset: Dataset, own: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    first = np.concatenate(
        [scores.argmax(axis=1) for _, scores in score_blocks(fit.of(others), fit.prototypes)]
    )
    guessed = dataset.classes.iloc[first][list(LEVELS)].reset_index(drop=True)
    truth = (
        others[list(LEVELS)].add_prefix("true_").assign(file=others["file"]).reset_index(drop=True)
    )
    points = _without_offsets(fit)
    return truth.join(guessed).assign(separation=separation(points.of(own), points.of(others)))
