"""Embed the classes by what an image-text model makes of their names."""

from pathlib import Path

import numpy as np
import pandas as pd

from zice.config.encoders import Encoder
from zice.embeddings.prompts import name_prompts
from zice.embeddings.text_tower import TextTower
from zice.storage.artifacts import save_matrix
from zice.taxonomy.backbone import Backbone


def run(
    settings: Encoder,
    cache: Path,
    classes: Path,
    backbone: Path,
    weights: Path,
    embedding: Path,
    prompts: Path,
) -> None:
    """`embedding` has each species' own name, and `prompts` every kind of name."""
    table = pd.read_parquet(classes)
    texts = name_prompts(table, Backbone(backbone), settings.prompt).set_axis(table["species"])
    rows = texts.melt(var_name="kind", value_name="prompt", ignore_index=False).reset_index()
    vectors = TextTower(weights, settings, cache)(rows["prompt"])
    save_matrix(vectors.astype(np.float16), rows, prompts)
    own = vectors[rows["kind"] == "species"]
    save_matrix(own, table[["species"]].assign(covered=True), embedding)
