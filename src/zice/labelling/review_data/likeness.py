"""What each figure looks like: among the model's own images, and among the other figures."""

import base64
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from zice.arrays import Floats, unit_rows
from zice.labelling.final import PHOTOGRAPH, PLATE, FinalModel, inferred_rows
from zice.labelling.scans import Figure

NEIGHBOURS = {PLATE: 4, PHOTOGRAPH: 2}
WIDTH = 128  # of the vectors that the page compares
BLOCK = 256


def references(model: FinalModel) -> pd.DataFrame:
    """The exemplars that a figure can be checked against. A guessed name is no such check."""
    table = model.exemplars.table.reset_index(drop=True)
    return table[table["kind"].isin(NEIGHBOURS) & ~inferred_rows(table)]


def nearest_references(model: FinalModel, figures: list[Figure]) -> Iterator[list[int]]:
    """For each figure, the rows of the most similar plates and photographs."""
    table, whiten, kinds = references(model), model.ranker.whiten, []
    for kind, count in NEIGHBOURS.items():
        rows = table.index[table["kind"] == kind].to_numpy()
        features = model.exemplars.features[rows]
        centre = features.sum(axis=0) / max(len(rows), 1)
        kinds.append((rows, unit_rows((features - centre) @ whiten.matrix), count))
    for block in _blocks(figures):
        queries = whiten(block)
        best = [rows[_highest(queries @ known.T, count)] for rows, known, count in kinds]
        yield from np.hstack(best).tolist()


def short_vectors(figures: list[Figure]) -> dict[str, Any]:
    """A byte for each of the figures' main components. Dot products order them as features do."""
    if not figures:
        return {"width": WIDTH, "bytes": ""}
    moments = np.zeros((len(figures[0].features),) * 2)
    for block in _blocks(figures):
        moments += block.T @ block
    axes = np.linalg.eigh(moments).eigenvectors[:, -WIDTH:].astype(np.float32)
    vectors = np.vstack([block @ axes for block in _blocks(figures)])
    vectors *= 127 / abs(vectors).max(axis=1, keepdims=True).clip(1e-9)
    data = vectors.round().astype(np.int8).tobytes()
    return {"width": axes.shape[1], "bytes": base64.b64encode(data).decode()}


def _blocks(figures: list[Figure]) -> Iterator[Floats]:
    for start in range(0, len(figures), BLOCK):
        yield np.array([figure.features for figure in figures[start : start + BLOCK]])


def _highest(scores: Floats, count: int) -> np.ndarray:
    """The columns of each row's highest scores, in order."""
    if scores.shape[1] <= count:
        return np.argsort(-scores)
    best = np.argpartition(-scores, count)[:, :count]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1)), 1)
