"""Teach the starter which way is up, from its own plates as they are and turned."""

from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import Floats, unit_rows
from zice.images.features import image_features
from zice.labelling.final import PLATE
from zice.labelling.model import SavedModel
from zice.pages.drawings import load_drawings

TURNED_PLATES = 1500
TURNS = [90, 270, 90, 270, 180]


def turned_plates(
    model: SavedModel, images: Path, drawings: Path, cache: Path
) -> tuple[Floats, pd.DataFrame]:
    """(plates, 2, d): the features of some of the model's plates, upright and turned."""
    table = model.fitted.exemplars.table
    plates = table[table["kind"] == PLATE][["digest", "source"]]
    paths = pd.read_parquet(images)[["digest", "path"]]
    chosen = plates.merge(paths).drop_duplicates("digest").sort_values("digest")[:TURNED_PLATES]
    upright = load_drawings(drawings)
    turned = {
        digest: upright[digest]._replace(rotation=(upright[digest].rotation + turn) % 360)
        for digest, turn in zip(chosen["digest"], cycle(TURNS), strict=False)
    }
    views = [
        image_features(chosen, model.weights, model.encoder, cache, drawings=one)[0]
        for one in (upright, turned)
    ]
    return unit_rows(np.stack(views, axis=1).astype(np.float32)), chosen[["digest", "source"]]
