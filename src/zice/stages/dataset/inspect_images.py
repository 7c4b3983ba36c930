"""Find the images that cannot be used, and the drawings and crops of the rest."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from zice.images.inspection import SKETCH_SIDE, inspect_images
from zice.images.pages import unlisted_pages
from zice.images.views import Crop
from zice.pages.drawings import drawings_table, find_drawings
from zice.sources.scans import printable
from zice.storage.artifacts import save_matrix, save_table

logger = logging.getLogger(__name__)


def run(
    kind: str, files: Path, cache: Path, images: Path, crops: Path, drawings: Path, sketches: Path
) -> None:
    table = pd.read_parquet(files)
    found = inspect_images(table.dropna(subset="digest"), cache)
    problems = {digest: inspection.problem for digest, inspection in found.items()}
    problem = table["digest"].map(problems).astype("str")
    problem = problem.mask(table["digest"].isna(), "the file is missing or may not be read")
    table["problem"] = table["problem"].fillna(problem)
    if failed := table["problem"].count():
        logger.warning(
            "%d of %d images cannot be used; %s has the reasons.", failed, len(table), images
        )
    for path, pages in unlisted_pages(table["path"].dropna()).items():
        logger.warning(
            "%s holds %d more pictures that no row names. Give each a row, like `%s#page=%d`.",
            *(printable(path), len(pages), printable(path.name), pages[0]),
        )
    save_table(table, images)

    boxes = [(digest, *crop) for digest, inspection in found.items() for crop in inspection.crops]
    save_table(
        pd.DataFrame(boxes, columns=["digest", *Crop._fields]).sort_values("digest", kind="stable"),
        crops,
    )
    usable = table[table["problem"].isna()]
    save_table(drawings_table(find_drawings(usable, cache, kind == "photographs")), drawings)
    digests = sorted(found)
    matrix = np.array([found[digest].sketch for digest in digests]).reshape(-1, SKETCH_SIDE**2)
    save_matrix(matrix, pd.DataFrame({"digest": digests}, dtype="str"), sketches)
