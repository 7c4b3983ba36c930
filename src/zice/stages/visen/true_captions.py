"""The attributes that each image of a benchmark is taken to show."""

from pathlib import Path

import pandas as pd

from zice.config.visen import DatasetName, Supervision
from zice.errors import ZiceError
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
    values, names = load_matrix(attributes)[0], on_disk.attribute_names()
    if len(names) != values.shape[1]:
        raise ZiceError(f"{folder} names {len(names)} attributes, the split {values.shape[1]}.")
    if supervision.level == "image":
        present = on_disk.marked_attributes(used["file"])
    else:
        # AWA2's -1 is "not rated", which is no evidence of absence.
        present = ((values > supervision.threshold) | (values < 0))[used["label"]]
    if not present.any():
        raise ZiceError("No image has any attribute. Lower `benchmark.supervision.threshold`.")
    save_matrix(present, used[["file"]], captions)
    save_table(pd.DataFrame({"word": names}), words)
