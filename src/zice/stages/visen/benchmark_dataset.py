"""List a benchmark's images and classes, and give each image its role in each split."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import Floats, unit_rows
from zice.config.visen import DatasetName, SplitName
from zice.errors import ZiceError
from zice.sources.digests import image_digests
from zice.storage.artifacts import save_matrix, save_table
from zice.storage.tables import read_table
from zice.visen.data.attribute_sets import AttributeSet
from zice.visen.data.xian import ProposedSplit, images_in_order, standard_test_classes
from zice.visen.splits import check_roles, class_roles, draw_classes, proposed_roles

logger = logging.getLogger(__name__)

RANDOM_TEST_SHARE = {"cub": 50 / 200, "awa2": 10 / 50}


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
    sources: list[Path],
) -> None:
    """Without a `folder` all features are ready ones, so no image needs to be on disk."""
    split = ProposedSplit.load(proposed)
    table = _images(split, proposed, AttributeSet.find(dataset, folder) if folder else None, cache)
    used = table[table["used"]]
    if len(used) < len(table):
        logger.warning("This copy has %d of the %d images.", len(used), len(table))

    def roles_in(name: SplitName) -> pd.DataFrame:
        if name == "proposed":
            given = proposed_roles(used, split.columns, seed)
        elif name == "standard" and standard:
            given = class_roles(used, standard_test_classes(standard), seed)
        else:
            drawn = draw_classes(used["class"], RANDOM_TEST_SHARE[dataset], seed)
            given = class_roles(used, drawn, seed)
        check_roles(used, given, name)
        return used[["file"]].assign(split=name, role=given)

    save_table(pd.concat(map(roles_in, splits)), roles)
    present = np.isin(split.classes, used["class"].unique())
    classes = pd.DataFrame({"class": split.classes})[present]
    save_table(table.assign(label=pd.Index(classes["class"]).get_indexer(table["class"])), images)
    save_matrix(split.attributes[present], classes, attributes)
    described = np.sign(split.attributes) * abs(split.attributes) ** attribute_power
    for path in sources:
        given = class_vectors.get(path.stem)
        vectors = _class_vectors(given, classes["class"]) if given else described[present]
        save_matrix(unit_rows(vectors), classes, path)


def _images(
    split: ProposedSplit, proposed: Path, on_disk: AttributeSet | None, cache: Path
) -> pd.DataFrame:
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
    return table.assign(path=paths, digest=digests, used=digests.notna())


def _class_vectors(path: Path, classes: pd.Series) -> Floats:
    table = read_table(path, ["name"]).set_index("name")
    if len(missing := classes[classes.map(table.index.value_counts()) != 1]):
        raise ZiceError(f"{path} needs exactly one row for the class `{missing.iloc[0]}`.")
    vectors = table.loc[classes].apply(pd.to_numeric, errors="coerce").to_numpy(float)
    if not vectors.size or not np.isfinite(vectors).all():
        raise ZiceError(f"{path}: every cell beside `name` must be a number.")
    return vectors
