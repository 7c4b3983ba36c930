"""Train the captioner on the attributes of one split's seen classes."""

from pathlib import Path

import pandas as pd

from zice.config.encoders import Encoder
from zice.config.visen import Captioner
from zice.storage.artifacts import load_matrix
from zice.visen.captioner.captioning import train_captioner
from zice.visen.splits import LEARNS_FROM, Part


def run(
    split: str,
    part: Part,
    settings: Captioner,
    encoder: Encoder,
    cache: Path,
    images: Path,
    roles: Path,
    captions: Path,
    words: Path,
    pretrained: Path,
    captioner: Path,
) -> None:
    table = pd.read_parquet(images).merge(pd.read_parquet(roles, filters=[("split", "=", split)]))
    rows = table["role"].isin(LEARNS_FROM[part]).to_numpy()
    wanted, names = load_matrix(captions)[0][rows], pd.read_parquet(words)["word"].tolist()
    train_captioner(
        table[rows], wanted, names, pretrained, settings, encoder, True, cache, captioner
    )
