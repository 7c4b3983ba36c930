"""Match a list or table of names, and suggest what the others may mean from their text alone."""

import re
from pathlib import Path

import pandas as pd

from zice.storage.tables import TABLE_SUFFIXES, NoHeader, beside, read_lines, read_table
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.matching import match_names
from zice.taxonomy.old_names.answers import NO_ANSWERS, answers
from zice.taxonomy.old_names.choice import packaged_weights, probabilities
from zice.taxonomy.old_names.index import NameIndex
from zice.taxonomy.old_names.options import find_options

TEXT_TABLES = {".csv", ".tsv"}
# In a name, a space or a year follows any comma.
NEXT_COLUMN = re.compile(r'[,;\t]"?[^\W\d]')


def read_names(path: Path) -> pd.DataFrame:
    """A table with `name`, or a list with one name a line."""
    suffix = path.suffix.lower()
    if suffix in TABLE_SUFFIXES - TEXT_TABLES:
        return read_table(path, ["name"])
    lines = read_lines(path)
    has_columns = bool(lines and NEXT_COLUMN.search(lines[0]))
    try:
        if has_columns or suffix in TEXT_TABLES:
            return read_table(path, ["name"])
    except NoHeader:
        # A spreadsheet saves a plain list as CSV too.
        if has_columns and suffix in TEXT_TABLES:
            raise
    return pd.DataFrame({"name": lines}, dtype="str")


def text_answers(names: pd.Series, backbone: Backbone) -> pd.DataFrame:
    """The `answers` for names without their pictures or books."""
    asked = pd.DataFrame({"name": names.unique(), "source": None}, dtype="str")
    options = find_options(asked, NameIndex.read(backbone, asked=asked["name"]))
    found = answers(options, probabilities(options, packaged_weights("text")))
    return found.set_axis(asked["name"]).reindex(names).set_axis(names.index)


def match_table(table: pd.DataFrame, backbone: Backbone, suggest: bool = True) -> pd.DataFrame:
    """The matches, then `suggestions`, which are never applied, then the table's other columns."""
    matches = match_names(table["name"].fillna(""), backbone, suggest)
    names = matches["name"][matches["outcome"].isin(["unmatched", "ambiguous"])]
    found = text_answers(names, backbone) if suggest and len(names) else NO_ANSWERS
    matches["suggestions"] = found["suggestions"]
    return beside(matches, table.drop(columns="name"))
