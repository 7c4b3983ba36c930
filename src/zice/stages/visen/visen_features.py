"""Apply a trained captioner to a benchmark's images: both VisEn features, and the captions."""

from pathlib import Path

import numpy as np
import pandas as pd

from zice.config.encoders import Encoder
from zice.storage.artifacts import load_matrix, save_matrix, save_table
from zice.visen.captioner.model import apply_linear, load_decoder
from zice.visen.photo_features import photo_features
from zice.visen.splits import LEARNS_FROM, Part


def run(
    split: str,
    part: Part,
    encoder: Encoder,
    cache: Path,
    images: Path,
    roles: Path,
    captions: Path,
    captioner: Path,
    trunk: Path,
    head: Path,
    spoken: Path,
) -> None:
    table = pd.read_parquet(images).merge(pd.read_parquet(roles, filters=[("split", "=", split)]))
    rows = (table["role"].isin(LEARNS_FROM["final"]) | (part == "final")).to_numpy()
    table, truth = table[rows], load_matrix(captions)[0][rows]
    features = photo_features(table, captioner / "encoder", encoder, cache)
    encodings = apply_linear(captioner / "encoder", features)
    save_matrix(features, table[["file"]], trunk)
    save_matrix(encodings, table[["file"]], head)

    said = load_decoder(captioner / "decoder.safetensors").speak(encodings)
    words = pd.read_parquet(captioner / "words.parquet")["word"].to_numpy()
    usual = truth[table["role"].isin(LEARNS_FROM[part])].mean(axis=0) > 0.5
    accuracies = {
        name: 100 * (truth == guess).mean(axis=1)
        for name, guess in (("captioner", said), ("all_absent", np.False_), ("majority", usual))
    }
    texts = ["; ".join(words[row]) for row in said]
    save_table(table[["file", "split", "role"]].assign(caption=texts, **accuracies), spoken)
