"""The user's own columns, which pass through the study in one cell and are spread out last."""

import json

import pandas as pd

from zice.sources.catalogue import OTHERS
from zice.storage.tables import beside

LAST_OWN_COLUMN = "reason"


def with_users_columns(plates: pd.DataFrame) -> pd.DataFrame:
    """Our columns, then each other column of the catalogues."""
    rows = [json.loads(cells) for cells in plates[OTHERS].fillna("{}")]
    return beside(plates.drop(columns=OTHERS), pd.DataFrame(rows, plates.index, dtype="str"))


def own_columns(plates: pd.DataFrame) -> pd.DataFrame:
    """Without the user's columns, whose names could meet any of ours in a join."""
    return plates.loc[:, :LAST_OWN_COLUMN] if LAST_OWN_COLUMN in plates else plates
