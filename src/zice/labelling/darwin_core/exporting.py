"""Export labels and decisions as Darwin Core."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from zice.config.study import Publication
from zice.errors import ZiceError
from zice.labelling.darwin_core.records import identifications, write_darwin_core
from zice.labelling.model import SavedModel


def export_labels(
    labels: Sequence[Path | pd.DataFrame],
    decisions: Sequence[Path | pd.DataFrame],
    model: SavedModel,
    publication: Publication,
    outputs: Sequence[Path] = (),
) -> pd.DataFrame:
    """The occurrences, which are also written to each `.csv` or `.zip` of `outputs`."""
    files = [table for table in (*labels, *decisions) if isinstance(table, Path)]
    if len(labels) != 1 or len(decisions) > 1 or len(files) != 1 + len(decisions):
        raise ZiceError("Give one file of labels, and at most one of decisions.")
    history = identifications(files[0], files[1] if decisions else None, model)
    for output in outputs:
        write_darwin_core(history, output)
    return history.drop_duplicates("occurrenceID", keep="last")
