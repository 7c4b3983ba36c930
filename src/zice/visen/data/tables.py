"""An attribute set's images and class embeddings as tables."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import Floats
from zice.errors import ZiceError
from zice.sources.digests import image_digests
from zice.storage.tables import read_table
from zice.visen.data.attribute_sets import AttributeSet
from zice.visen.data.xian import ProposedSplit, images_in_order

logger = logging.getLogger(__name__)


def list_images(
    split: ProposedSplit, proposed: Path, on_disk: AttributeSet | None, cache: Path
) -> pd.DataFrame:
    """`file, class, path, digest, used`, in Xian et al.'s order."""
    files = images_in_order(proposed) or (on_disk.files() if on_disk else [])
    if len(files) != split.image_count:
        raise ZiceError(
            f"{proposed}/att_splits.mat counts {split.image_count} images, but {len(files)} are "
            "listed. Put its res101.mat beside it, which names them all."
        )
    table = pd.DataFrame({"file": files, "class": [file.split("/")[0] for file in files]})
    if unknown := set(table["class"]) - set(split.classes):
        raise ZiceError(f"{proposed}/att_splits.mat does not know the class `{min(unknown)}`.")
    if not on_disk:
        return table.assign(path=None, digest=None, used=True)
    paths = [str(on_disk.images / file) for file in files]
    digests = pd.Series(image_digests(paths, cache), dtype="str")
    if digests.hasnans:
        logger.warning("This copy has %d of the %d images.", digests.count(), len(table))
    return table.assign(path=paths, digest=digests, used=digests.notna())


def read_embedding(path: Path, classes: pd.Series) -> Floats:
    """(classes, d), from a table of `name` and numbers."""
    table = read_table(path, ["name"]).set_index("name")
    if len(missing := classes[classes.map(table.index.value_counts()) != 1]):
        raise ZiceError(f"{path} needs exactly one row for the class `{missing.iloc[0]}`.")
    vectors = table.loc[classes].apply(pd.to_numeric, errors="coerce").to_numpy(float)
    if not vectors.size or not np.isfinite(vectors).all():
        raise ZiceError(f"{path}: every cell beside `name` must be a number.")
    return vectors
