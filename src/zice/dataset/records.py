"""A plate's record. The user's own columns pass through the study in one cell."""

import json

import pandas as pd

from zice.sources.catalogue import OTHERS, RECORD_COLUMNS
from zice.sources.digests import scan_digest
from zice.storage.tables import beside

LAST_OWN_COLUMN = "reason"


def with_scans_records(plates: pd.DataFrame) -> pd.DataFrame:
    """Give each decided figure the record, but not the name, that its scan has in the catalogue.

    That of the very same region comes first, and then that of the whole scan.
    """
    columns = [column for column in (*RECORD_COLUMNS, OTHERS) if column != "name"]
    listed = plates[~plates["reviewed"]].dropna(subset="digest").sort_values(["digest", "file"])
    rows = {scan_digest(digest): row for row, digest in listed["digest"][::-1].items()}
    rows |= {digest: row for row, digest in listed["digest"][::-1].items()}
    digests = plates["digest"][plates["reviewed"]].dropna()
    found = digests.map(lambda digest: rows.get(digest, rows.get(scan_digest(digest)))).dropna()
    plates = plates.copy()
    plates.loc[found.index, columns] = plates.loc[found, columns].set_axis(found.index)
    return plates


def with_users_columns(plates: pd.DataFrame) -> pd.DataFrame:
    """Our columns, then each other column of the catalogues."""
    rows = [json.loads(cells) for cells in plates[OTHERS].fillna("{}")]
    return beside(plates.drop(columns=OTHERS), pd.DataFrame(rows, plates.index, dtype="str"))


def own_columns(plates: pd.DataFrame) -> pd.DataFrame:
    """Without the user's columns, whose names could meet any of ours in a join."""
    return plates.loc[:, :LAST_OWN_COLUMN] if LAST_OWN_COLUMN in plates else plates
