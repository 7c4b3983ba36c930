"""Apply a trained captioner to an attribute set's images: both VisEn features, and the captions."""

from pathlib import Path

from zice.config.encoders import Encoder
from zice.storage.artifacts import load_rows, save_matrix, save_table
from zice.visen.captioner.captioning import score_captions
from zice.visen.captioner.model import apply_linear
from zice.visen.photo_features import photo_features
from zice.visen.splits import LEARNS_FROM, Part, load_split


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
    generated: Path,
) -> None:
    table = load_split(images, roles, split)
    if part == "tuning":
        table = table[table["role"].isin(LEARNS_FROM["final"])]
    features = photo_features(table, captioner / "encoder", encoder, cache)
    encodings = apply_linear(captioner / "encoder", features)
    save_matrix(features, table[["file"]], trunk)
    save_matrix(encodings, table[["file"]], head)
    truth, learnt = load_rows(captions, table["file"]), table["role"].isin(LEARNS_FROM[part])
    scored = score_captions(captioner, encodings, truth, learnt.to_numpy())
    save_table(table[["file", "split", "role"]].assign(**scored), generated)
