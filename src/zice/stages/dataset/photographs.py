"""Embed the classes by the mean feature of their photographs."""

from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import unit_rows
from zice.storage.artifacts import load_matrix, save_matrix


def run(classes: Path, photographs: Path, features: Path, embedding: Path) -> None:
    table = pd.read_parquet(classes)[["species"]]
    matrix, rows = load_matrix(features)
    species = pd.read_parquet(photographs).set_index("digest")["species"][rows["digest"]]
    labels = pd.Index(table["species"]).get_indexer(species)
    sums = np.zeros((len(table), matrix.shape[1]), np.float32)
    np.add.at(sums, labels[labels >= 0], matrix[labels >= 0].astype(np.float32))
    save_matrix(unit_rows(sums), table.assign(covered=sums.any(axis=1)), embedding)
