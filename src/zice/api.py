"""The functions of `import zice`."""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from zice.errors import ZiceError
from zice.labelling.labeller import Labeller, open_reader
from zice.labelling.listing import PathLike, list_scans


def label(
    scans: PathLike | Iterable[PathLike],
    model: PathLike | None = None,
    *,
    top: int = 5,
    within: str | None = None,
    candidates: Iterable[str] | None = None,
    reliability: float | None = None,
    whole: bool = False,
) -> pd.DataFrame:
    """A ranked shortlist and a safe answer for each figure, with the columns of the label CSV.

    `scans` are files, folders or tables of `file` and `name`, and `model` is a model folder or else
    the starter model. `within` opens or narrows the candidates to a taxon of the backbone, and
    `candidates` are names. `reliability` defaults to the model's, usually 0.9.
    """
    if isinstance(candidates, str | os.PathLike):
        raise ZiceError("`candidates` takes a list of names, not one name or a file.")
    reader = open_reader(Path(model) if model else None, None)
    listed, columns = list_scans(scans, reader.cache)
    labeller = Labeller(reader, top, within, candidates, reliability)
    labeller.label(listed, whole)
    return labeller.table(listed, columns)
