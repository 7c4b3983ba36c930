"""Train the captioner on the lineages of a collection's training plates."""

from pathlib import Path

import pandas as pd

from zice.visen.captioner.captioning import Training, lineage_captions, train_captioner


def run(
    training: Training, illustrations: Path, images: Path, pretrained: Path, captioner: Path
) -> None:
    # Every split has the same training plates, while one's validation plates are another's test
    # plates. So one captioner serves them all, as long as it does not stop early on validation.
    plates = pd.read_parquet(illustrations).query("split == 'train'").sort_values("digest")
    paths = pd.read_parquet(images).drop_duplicates("digest").set_index("digest")["path"]
    plates["path"] = plates["digest"].map(paths)
    captions, words = lineage_captions(plates)
    train_captioner(plates, captions, words, pretrained, captioner, training, photographs=False)
