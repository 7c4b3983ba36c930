"""The role of each image in an attribute set's splits.

Settings are chosen by a fit on `train`, scored on the classes of `validation`; `validation_seen`
are images of training classes that only set the bias against seen classes. The final fit learns
from all three, and is scored once, on `test_unseen` and `test_seen`.
"""

from collections.abc import Collection
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from zice.arrays import Ints
from zice.errors import ZiceError
from zice.evaluation.splits import hold_out
from zice.visen.data.xian import ProposedSplit, standard_test_classes

Part = Literal["tuning", "final"]

LEARNS_FROM = {"tuning": ["train"], "final": ["train", "validation_seen", "validation"]}
VALIDATION_SHARE = 1 / 3  # of the seen classes, as in the proposed split
SEEN_SHARE = 0.2
RANDOM_TEST_SHARE = {"cub": 50 / 200, "awa2": 10 / 50}


def load_split(images: Path, roles: Path, split: str) -> pd.DataFrame:
    """The table of images, with the `role` that each has in one split."""
    return pd.read_parquet(images).merge(pd.read_parquet(roles, filters=[("split", "=", split)]))


def proposed_roles(images: pd.DataFrame, columns: dict[str, Ints], seed: int) -> pd.Series:
    """The index of `images` (`file, class`) is their place in Xian et al.'s order."""
    roles = pd.Series("train", images.index)
    # The first release lists test images under `val` too, so the test parts go last.
    for part in ("val", "test_seen", "test_unseen"):
        roles[images.index.isin(columns[part])] = "validation" if part == "val" else part
    train = images[roles == "train"]
    held_out = hold_out(train["class"], train["file"], SEEN_SHARE, seed)
    roles[train.index[held_out]] = "validation_seen"
    return roles


def class_roles(images: pd.DataFrame, test_classes: Collection[str], seed: int) -> pd.Series:
    """For the splits that name only test classes, and so keep back no image of a seen class."""
    is_test = images["class"].isin(test_classes)
    validation = draw_classes(images["class"][~is_test], VALIDATION_SHARE, seed)
    roles = pd.Series("train", images.index).mask(images["class"].isin(validation), "validation")
    return roles.mask(is_test, "test_unseen")


def draw_classes(names: pd.Series, share: float, seed: int) -> list[str]:
    distinct = sorted(set(names))
    shuffled = np.random.default_rng(seed).permutation(distinct)
    return shuffled[: round(share * len(distinct))].tolist()


def split_roles(
    images: pd.DataFrame,
    split: str,
    dataset: str,
    proposed: ProposedSplit,
    standard: Path | None,
    seed: int,
) -> pd.DataFrame:
    """`file, split, role` for each of `images`."""
    if split == "proposed":
        roles = proposed_roles(images, proposed.columns, seed)
    elif split == "standard" and standard:
        roles = class_roles(images, standard_test_classes(standard), seed)
    else:
        drawn = draw_classes(images["class"], RANDOM_TEST_SHARE[dataset], seed)
        roles = class_roles(images, drawn, seed)
    for role in ("train", "validation", "test_unseen"):
        if (count := images["class"][roles == role].nunique()) < 2:
            raise ZiceError(
                f"The {len(images)} images at hand give the {split} split {count} `{role}` "
                "classes, and it needs 2. Is `benchmark.folder` complete?"
            )
    return images[["file"]].assign(split=split, role=roles)
