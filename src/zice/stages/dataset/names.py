"""Embed the classes by what an open_clip text tower makes of their names."""

from pathlib import Path

import pandas as pd
import torch

from zice.arrays import unit_rows
from zice.images.networks import load_open_clip
from zice.ranks import LINEAGE
from zice.storage.artifacts import save_matrix


def run(classes: Path, weights: Path, embedding: Path) -> None:
    model, _ = load_open_clip(weights)
    from open_clip import get_tokenizer

    table, tokenise = pd.read_parquet(classes), get_tokenizer(f"local-dir:{weights}")
    captions = [caption(row) for _, row in table.iterrows()]
    with torch.inference_mode():
        vectors = [model.encode_text(batch) for batch in tokenise(captions).split(64)]  # type: ignore[operator]
    save_matrix(
        unit_rows(torch.cat(vectors).numpy()), table[["species"]].assign(covered=True), embedding
    )


def caption(row: pd.Series) -> str:
    """The form of BioCLIP's training captions: the ranks in a row, then the common name."""
    ranks = " ".join([*row[list(LINEAGE)].dropna(), row["species"].split()[-1]])
    common = "" if pd.isna(row["english"]) else f" with common name {row['english']}"
    return f"a photo of {ranks}{common}."
