"""CUB-200-2011 and AWA2 as their archives unpack. Images may be missing."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from zice.arrays import Bools, Floats
from zice.config.visen import DatasetName, Supervision
from zice.errors import ZiceError

# The archive's top folder, and within it the images and the names of the attributes.
LAYOUTS = {
    "cub": ("CUB_200_2011", "images", "../attributes.txt"),
    "awa2": ("Animals_with_Attributes2", "JPEGImages", "predicates.txt"),
}


@dataclass(frozen=True)
class AttributeSet:
    name: DatasetName
    root: Path

    @classmethod
    def find(cls, name: DatasetName, folder: Path) -> Self:
        """`folder` is the archive's top folder, or the one that holds it."""
        top, images, _ = LAYOUTS[name]
        for root in (folder / top, folder):
            if (root / images).is_dir():
                return cls(name, root)
        raise ZiceError(f"benchmark.folder: {folder} holds neither {top}/{images} nor {images}.")

    @property
    def images(self) -> Path:
        return self.root / LAYOUTS[self.name][1]

    def files(self) -> list[str]:
        """Every image as `CLASS/NAME`, sorted. Only CUB lists those that are not on disk."""
        if self.name == "cub":
            return sorted(_numbered(self.root / "images.txt"))
        return sorted(f"{path.parent.name}/{path.name}" for path in self.images.glob("*/*.jpg"))

    def attribute_names(self) -> list[str]:
        return _numbered(self.root / LAYOUTS[self.name][2]).tolist()

    def present_attributes(self, images: pd.DataFrame, values: Floats, rule: Supervision) -> Bools:
        """(images, attributes), for a table of `file, label` and the classes' attribute values."""
        if (count := len(self.attribute_names())) != values.shape[1]:
            raise ZiceError(f"{self.root} names {count} attributes, the split {values.shape[1]}.")
        if rule.level == "image":
            present = self.marked_attributes(images["file"])
        else:
            # AWA2's -1 is "not rated", which is no evidence of absence.
            present = ((values > rule.threshold) | (values < 0))[images["label"]]
        if not present.any():
            raise ZiceError("No image has any attribute. Lower `benchmark.supervision.threshold`.")
        return present

    def marked_attributes(self, files: pd.Series) -> Bools:
        """(files, attributes): whether any of CUB's annotators saw the attribute in the image."""
        path = self.root / "attributes/image_attribute_labels.txt"
        if not path.exists():
            raise ZiceError(f"{path} is missing. Set `benchmark.supervision.level: class`.")
        # Some lines of the official file have a field too many, after the three that matter.
        image, attribute, present = np.loadtxt(path, int, usecols=(0, 1, 2), ndmin=2).T
        listed = _numbered(self.root / "images.txt")
        numbers = pd.Series(listed.index, listed)[files].to_numpy()
        if len(unmarked := files[~np.isin(numbers, image)]):
            raise ZiceError(f"{path} has no line for the image {unmarked.iloc[0]}.")
        marked = np.zeros((image.max() + 1, len(self.attribute_names()) + 1), bool)
        marked[image[present > 0], attribute[present > 0]] = True
        return marked[numbers, 1:]


def _numbered(path: Path) -> pd.Series:
    return pd.read_csv(path, sep=r"\s+", header=None, index_col=0)[1]
