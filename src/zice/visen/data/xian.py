"""Xian et al.'s files: `att_splits.mat`, `res101.mat` and the lists beside them."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from zice.arrays import Floats, Ints
from zice.errors import ZiceError

PARTS = ("trainval", "test_seen", "test_unseen")


@dataclass(frozen=True)
class ProposedSplit:
    classes: list[str]
    attributes: Floats  # (classes, attributes): from 0 to 100, and -1 where missing
    columns: dict[str, Ints]  # the images of `val` and each of `PARTS`, counted from 0

    @classmethod
    def load(cls, folder: Path) -> Self:
        keys = {part: f"{part}_loc" for part in (*PARTS, "val")}
        found = _load(folder / "att_splits.mat", "allclasses_names", "original_att", *keys.values())
        # MATLAB counts from 1, and stores these as uint16.
        columns = {part: found[key].ravel().astype(int) - 1 for part, key in keys.items()}
        return cls(_strings(found["allclasses_names"]), found["original_att"].T, columns)

    @property
    def image_count(self) -> int:
        return sum(len(self.columns[part]) for part in PARTS)


def read_features(path: Path, wanted: pd.Series) -> Floats:
    """The rows of the `wanted` images (`CLASS/NAME`) in a file in the format of `res101.mat`."""
    features, files = _load(path, "features")["features"].T, _image_files(path)
    if len(features) != len(files):
        raise ZiceError(f"{path}: `features` must have one column for each of `image_files`.")
    rows = pd.Index(files).get_indexer(wanted)
    if (rows < 0).any():
        raise ZiceError(f"{path} has no features for {wanted[rows < 0].iloc[0]}.")
    return features[rows].astype(np.float32)


def images_in_order(folder: Path) -> list[str] | None:
    """The images in the order that the split counts them, if `folder` names them.

    That is the order of the sorted paths, which is not the order of CUB's `images.txt`.
    """
    if (folder / "res101.mat").exists():
        return _image_files(folder / "res101.mat")
    lists = [folder / f"{part}_images.txt" for part in PARTS]
    if all(path.exists() for path in lists):
        return sorted(file for path in lists for file in path.read_text().split())
    return None


def standard_test_classes(folder: Path) -> list[str]:
    return (folder / "testclasses.txt").read_text().split()


def _image_files(path: Path) -> list[str]:
    # These are absolute paths on the authors' machine.
    files = _strings(_load(path, "image_files")["image_files"])
    return ["/".join(PurePosixPath(file).parts[-2:]) for file in files]


def _strings(cells: np.ndarray) -> list[str]:
    return [str(cell[0]) for cell in cells.ravel()]


def _load(path: Path, *names: str) -> dict[str, Any]:
    with path.open("rb") as file:
        try:
            found = loadmat(file, variable_names=names)
        except (MatReadError, ValueError, NotImplementedError, OSError) as error:
            raise ZiceError(f"{path} is not a whole MATLAB file of version 5: {error}") from error
    if missing := [name for name in names if name not in found]:
        raise ZiceError(f"{path} lacks the variable `{missing[0]}`.")
    return found
