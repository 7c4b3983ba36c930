"""Train the captioner on the attributes of one split's seen classes."""

from pathlib import Path

import pandas as pd

from zice.storage.artifacts import load_rows
from zice.visen.captioner.captioning import Training, train_captioner
from zice.visen.splits import LEARNS_FROM, Part, load_split


def run(
    split: str,
    part: Part,
    training: Training,
    images: Path,
    roles: Path,
    captions: Path,
    words: Path,
    pretrained: Path,
    captioner: Path,
) -> None:
    table = load_split(images, roles, split)
    table = table[table["role"].isin(LEARNS_FROM[part])]
    truth, names = load_rows(captions, table["file"]), pd.read_parquet(words)["word"].tolist()
    train_captioner(table, truth, names, pretrained, captioner, training, photographs=True)
