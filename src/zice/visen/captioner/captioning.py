"""Train a captioner on some images, and the captions that a plate's lineage gives."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from zice.arrays import Bools, Floats
from zice.config.encoders import Encoder
from zice.config.visen import Captioner
from zice.images.precision import choose_precision
from zice.images.views import PREPROCESSING_VERSION
from zice.ranks import LEVELS
from zice.storage.artifacts import save_table
from zice.storage.cache import cache_key, folder_digests
from zice.taxonomy.tree import GAP, lineage_codes
from zice.visen.captioner.model import CaptionerModel, load_decoder
from zice.visen.captioner.training import TRAINING_VERSION, train
from zice.visen.captioner.views import TrainingViews


class Training(NamedTuple):
    settings: Captioner
    encoder: Encoder  # how images are shown
    cache: Path


def train_captioner(
    images: pd.DataFrame,
    captions: Bools,
    words: list[str],
    pretrained: Path,
    folder: Path,
    training: Training,
    photographs: bool,
) -> None:
    """Learn the `captions` (images, words) of `images` (`path, digest`), and fill `folder`.

    It gets `encoder/`, `decoder.safetensors`, and the tables `words`, `losses` and `images`.
    """
    settings, encoder, cache = training
    bfloat16 = choose_precision(encoder) != "float32"
    recipe = {
        "versions": [PREPROCESSING_VERSION, TRAINING_VERSION],
        "images": images["digest"].tolist(),
        "captions": np.packbits(captions).tobytes().hex(),
        "weights": folder_digests(pretrained, cache),
        "settings": settings.model_dump(exclude={"model"}),
        "view": [encoder.view, encoder.whiten_paper, photographs, bfloat16],
    }
    # In the cache, because Snakemake deletes an interrupted job's outputs.
    checkpoint = cache / "captioners" / f"{cache_key(recipe)}.safetensors"

    network, paths = CaptionerModel(pretrained, len(words), settings), images["path"].tolist()
    view = TrainingViews(network.cnn, paths, encoder, photographs)
    losses = train(network, view, captions, settings, bfloat16, checkpoint)
    network.save(folder / "encoder", folder / "decoder.safetensors")
    save_table(pd.DataFrame({"word": words}), folder / "words.parquet")
    history = pd.DataFrame(enumerate(losses, 1), columns=["epoch", "loss"])
    save_table(history, folder / "losses.parquet")
    save_table(images[["digest"]], folder / "images.parquet")


def lineage_captions(plates: pd.DataFrame) -> tuple[Bools, list[str]]:
    """Each plate's taxa from phylum to genus, (plates, words), and the words in that order."""
    blocks, words = [], []
    for rank, codes in zip(LEVELS[:-1], lineage_codes(plates).T, strict=False):
        taxa, first = np.unique(codes, return_index=True)
        blocks.append(codes[:, None] == taxa[taxa != GAP])
        words += [f"{rank}::{name}" for name in plates[rank].iloc[first[taxa != GAP]]]
    return np.hstack(blocks), words


def score_captions(folder: Path, encodings: Floats, truth: Bools, learnt: Bools) -> dict[str, Any]:
    """Columns: each image's `caption`, and the % of words that it and two baselines get right."""
    generated = load_decoder(folder / "decoder.safetensors").generate(encodings)
    words = pd.read_parquet(folder / "words.parquet")["word"].to_numpy()
    usual = truth[learnt].mean(axis=0) > 0.5
    guesses = {"captioner": generated, "all_absent": False, "majority": usual}
    right = {name: 100 * (truth == guess).mean(axis=1) for name, guess in guesses.items()}
    return {"caption": ["; ".join(words[row]) for row in generated], **right}
