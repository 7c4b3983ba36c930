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
MAX_WHOLE, COMPONENTS = 4000, 256  # so that the vectors of 20,000 figures take 5 MB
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


def byte_vectors(figures: list[Figure]) -> dict[str, Any]:
    """Features at a byte a number. Of many figures, only the main components are kept."""
    width = len(figures[0].features) if figures else 0
    axes = np.eye(width, dtype=np.float32)
    if len(figures) > MAX_WHOLE:
        moments = np.zeros((width, width))
        for block in _blocks(figures):
            moments += block.T @ block
        axes = np.linalg.eigh(moments).eigenvectors[:, -COMPONENTS:].astype(np.float32)
    data = b"".join(_as_bytes(block @ axes) for block in _blocks(figures))
    return {"width": axes.shape[1], "bytes": base64.b64encode(data).decode()}


def _as_bytes(vectors: Floats) -> bytes:
    scales = 127 / abs(vectors).max(axis=1, keepdims=True).clip(1e-9)
    return (vectors * scales).round().astype(np.int8).tobytes()


def _blocks(figures: list[Figure]) -> Iterator[Floats]:
    for start in range(0, len(figures), BLOCK):
        yield np.array([figure.features for figure in figures[start : start + BLOCK]])


def _highest(scores: Floats, count: int) -> np.ndarray:
    """The columns of each row's highest scores, in order."""
    if scores.shape[1] <= count:
        return np.argsort(-scores)
    best = np.argpartition(-scores, count)[:, :count]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1)), 1)
