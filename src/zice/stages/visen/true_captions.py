"""The attributes that each image of an attribute set is taken to show."""

from pathlib import Path

import pandas as pd

from zice.config.visen import DatasetName, Supervision
from zice.storage.artifacts import load_matrix, save_matrix, save_table
from zice.visen.data.attribute_sets import AttributeSet


def run(
    dataset: DatasetName,
    folder: Path,
    supervision: Supervision,
    images: Path,
    attributes: Path,
    captions: Path,
    words: Path,
) -> None:
    used, on_disk = pd.read_parquet(images).query("used"), AttributeSet.find(dataset, folder)
    present = on_disk.present_attributes(used, load_matrix(attributes)[0], supervision)
    save_matrix(present, used[["file"]], captions)
    save_table(pd.DataFrame({"word": on_disk.attribute_names()}), words)
