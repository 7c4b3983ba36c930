"""Cut the saved model down to a starter model."""

from pathlib import Path

import numpy as np

from zice.labelling.model import SavedModel
from zice.labelling.page_sense import UPRIGHTNESS
from zice.labelling.starter import pack_starter
from zice.labelling.turns import turned_plates
from zice.pages.turning import Uprightness
from zice.storage.artifacts import save_matrix


def run(
    model: Path, images: Path, drawings: Path, note: str, cache: Path, starter: Path, turned: Path
) -> None:
    features, rows = turned_plates(SavedModel.load(model), images, drawings, cache)
    save_matrix(features.astype(np.float16), rows, turned)
    np.save(starter / UPRIGHTNESS, Uprightness.fit(features[:, 0], features[:, 1]).weights)
    pack_starter(model, note, starter)
