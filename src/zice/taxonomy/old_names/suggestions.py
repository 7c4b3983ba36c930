"""Match a list or table of names, and suggest what the others may mean from their text alone."""

from pathlib import Path

import pandas as pd

from zice.storage.tables import TABLE_SUFFIXES, NoHeader, beside, read_lines, read_table
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.matching import match_names
from zice.taxonomy.old_names.answers import answers
from zice.taxonomy.old_names.choice import packaged_weights, probabilities
from zice.taxonomy.old_names.index import NameIndex
from zice.taxonomy.old_names.options import find_options


def read_names(path: Path) -> pd.DataFrame:
    """A table with `name`, or a list with one name a line."""
    try:
        if path.suffix.lower() in TABLE_SUFFIXES:
            return read_table(path, ["name"])
    except NoHeader:
        # A spreadsheet saves a plain list as CSV too.
        if path.suffix.lower() != ".csv":
            raise
    return pd.DataFrame({"name": read_lines(path)}, dtype="str")


def match_table(table: pd.DataFrame, backbone: Backbone) -> pd.DataFrame:
    """The matches, then `suggestions`, which are never applied, then the table's other columns."""
    matches = match_names(table["name"].fillna(""), backbone)
    names = matches["name"][matches["outcome"].isin(["unmatched", "ambiguous"])].unique()
    suggested = {}
    if len(names):
        asked = pd.DataFrame({"name": names, "source": None}, dtype="str")
        options = find_options(asked, NameIndex.read(backbone))
        found = answers(options, probabilities(options, packaged_weights("text")))
        suggested = dict(zip(names, found["suggestions"], strict=True))
    matches["suggestions"] = matches["name"].map(suggested).astype("str")
    return beside(matches, table.drop(columns="name"))
