"""Train a captioner on some images, and the captions that a plate's lineage gives."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import Bools
from zice.config.encoders import Encoder
from zice.config.visen import Captioner
from zice.images.precision import choose_precision
from zice.storage.artifacts import save_table
from zice.storage.cache import file_digests
from zice.storage.code_digest import code_digest
from zice.taxonomy.ranks import LEVELS
from zice.taxonomy.tree import GAP, lineage_codes
from zice.visen.captioner.model import Network
from zice.visen.captioner.training import train
from zice.visen.captioner.views import TrainingViews


def train_captioner(
    images: pd.DataFrame,
    captions: Bools,
    words: list[str],
    pretrained: Path,
    settings: Captioner,
    encoder: Encoder,
    photographs: bool,
    cache: Path,
    folder: Path,
) -> None:
    """Learn the `captions` (images, words) of `images` (`path, digest`), and fill `folder`.

    It gets `encoder/`, `decoder.safetensors`, and the tables `words`, `losses` and `images`.
    """
    short = choose_precision(encoder) != "float32"
    recipe = [
        images["digest"].tolist(),
        hashlib.sha256(np.packbits(captions).tobytes()).hexdigest(),
        file_digests(sorted(pretrained.glob("[!.]*")), cache),
        settings.model_dump(exclude={"model"}),
        [encoder.view, encoder.whiten_paper, photographs, short],
        code_digest(train.__module__, TrainingViews.__module__),
    ]
    # In the cache, because Snakemake deletes an interrupted job's outputs.
    key = hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:16]
    checkpoint = cache / "captioners" / f"{key}.safetensors"

    network, paths = Network(pretrained, len(words), settings), images["path"].tolist()
    views = TrainingViews(network.cnn, encoder, photographs)
    losses = train(
        network,
        lambda row, random: views(paths[row], random),
        captions,
        settings,
        short,
        checkpoint,
    )
    network.save(folder / "encoder", folder / "decoder.safetensors")
    save_table(pd.DataFrame({"word": words}), folder / "words.parquet")
    save_table(
        pd.DataFrame(enumerate(losses, 1), columns=["epoch", "loss"]), folder / "losses.parquet"
    )
    save_table(images[["digest"]], folder / "images.parquet")


def lineage_captions(plates: pd.DataFrame) -> tuple[Bools, list[str]]:
    """Each plate's taxa from phylum to genus, (plates, words), and the words in that order."""
    blocks, words = [], []
    for rank, codes in zip(LEVELS[:-1], lineage_codes(plates).T, strict=False):
        taxa, first = np.unique(codes, return_index=True)
        blocks.append(codes[:, None] == taxa[taxa != GAP])
        words += [f"{rank}::{name}" for name in plates[rank].iloc[first[taxa != GAP]]]
    return np.hstack(blocks), words
