"""Embed the classes by the word vectors of their names and synonyms."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from zice.embeddings.word_vectors import read_vectors, species_vectors
from zice.storage.artifacts import save_matrix
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.matching import names_of

logger = logging.getLogger(__name__)


def run(classes: Path, backbone: Path, embedding: Path, vectors: Path | None = None) -> None:
    table = pd.read_parquet(classes)[["species"]]
    matrix = np.zeros((len(table), 0), np.float32)
    if vectors:
        matrix = species_vectors(
            read_vectors(vectors), names_of(table["species"], Backbone(backbone))
        )
    table["covered"] = matrix.any(axis=1)
    logger.info("Text covers %d of %d species.", table["covered"].sum(), len(table))
    save_matrix(matrix, table, embedding)
