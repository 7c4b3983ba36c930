"""List an attribute set's images and classes, and give each image its role in each split."""

from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import unit_rows
from zice.config.visen import DatasetName, SplitName
from zice.storage.artifacts import save_matrix, save_table
from zice.visen.data.attribute_sets import AttributeSet
from zice.visen.data.tables import list_images, read_embedding
from zice.visen.data.xian import ProposedSplit
from zice.visen.splits import split_roles


def run(
    dataset: DatasetName,
    folder: Path | None,
    proposed: Path,
    standard: Path | None,
    splits: list[SplitName],
    class_vectors: dict[str, Path],
    attribute_power: float,
    seed: int,
    cache: Path,
    images: Path,
    roles: Path,
    attributes: Path,
    embeddings: dict[str, Path],
) -> None:
    """Without a `folder` all features are ready ones, so no image needs to be on disk."""
    split = ProposedSplit.load(proposed)
    on_disk = AttributeSet.find(dataset, folder) if folder else None
    table = list_images(split, proposed, on_disk, cache)
    used = table[table["used"]]
    parts = [split_roles(used, name, dataset, split, standard, seed) for name in splits]
    save_table(pd.concat(parts), roles)
    present = np.isin(split.classes, used["class"].unique())
    classes = pd.DataFrame({"class": split.classes})[present]
    save_table(table.assign(label=pd.Index(classes["class"]).get_indexer(table["class"])), images)
    save_matrix(split.attributes[present], classes, attributes)
    described = np.sign(split.attributes) * abs(split.attributes) ** attribute_power
    for name, path in embeddings.items():
        given = class_vectors.get(name)
        vectors = read_embedding(given, classes["class"]) if given else described[present]
        save_matrix(unit_rows(vectors), classes, path)
