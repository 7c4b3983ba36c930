"""The user's table of corrections, which overrides any match."""

import logging
import os
from pathlib import Path

import pandas as pd

from zice.errors import ZiceError
from zice.sources.catalogue import plain_path
from zice.storage.tables import read_table
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.matching import NAMES_A_SPECIES, match_names
from zice.taxonomy.names import parse_name
from zice.taxonomy.spelling import tidy

EXCLUDE = "exclude"
EXCLUDED = "excluded by a correction"  # the note on such a plate

logger = logging.getLogger(__name__)


def read_corrections(path: Path) -> dict[str, str]:
    """Map each `name`, or `file` for a single image, to its `correction`."""
    table = read_table(path, ["correction"], ["name", "file"]).reindex(
        columns=["file", "name", "correction"]
    )
    corrections: dict[str, str] = {}
    # A row without a correction is still to do: users start from the list of unmatched names.
    for file, name, correction in table.dropna(subset="correction").itertuples(index=False):
        if pd.isna(file) and pd.isna(name):
            raise ZiceError(f"{path}: the correction `{correction}` has no `name` or `file`.")
        key = correction_key(name) if pd.isna(file) else plain_path(file)
        if corrections.setdefault(key, correction) != correction:
            raise ZiceError(
                f"{path} corrects `{key}` to both `{corrections[key]}` and `{correction}`."
            )
    return corrections


def name_files(files: pd.Series, paths: pd.Series, table: Path) -> pd.Series:
    """What a corrections table calls each image: its `file`, or any path from the table to it."""
    keys = read_corrections(table)
    by_place = {_place(table.parent / key): key for key in keys}
    located = paths.map(lambda path: by_place.get(_place(path)), na_action="ignore")
    files = files.map(plain_path)
    # A path from the table yields to an image that the catalogue lists under the same words.
    return files.mask(~files.isin(keys) & located.notna() & ~located.isin(files), located)


def apply_corrections(
    matches: pd.DataFrame, files: pd.Series, corrections: dict[str, str], backbone: Backbone
) -> pd.DataFrame:
    """Replace the matches of corrected files and names by those of their corrections."""
    names, files = matches["name"].map(correction_key), files.map(plain_path)
    unused = sorted(corrections.keys() - {*names, *files})
    if unused and len(files):
        logger.warning(
            "These corrections apply to none of %d images (`%s` is the first): %s.",
            len(files),
            files.iloc[0],
            ", ".join(f"`{key}`" for key in unused),
        )
    by_name = names.map(corrections).astype("str")
    wanted = files.map(corrections).astype("str").fillna(by_name).dropna()
    corrected = match_names(wanted, backbone).set_axis(wanted.index)
    excluded = wanted.str.lower() == EXCLUDE
    failed = corrected[~excluded & ~corrected["outcome"].isin([*NAMES_A_SPECIES, "higher"])]
    if len(failed):
        first = failed.fillna("").iloc[0]
        raise ZiceError(f"The correction `{first['name']}` is {first['outcome']}. {first['notes']}")
    corrected["notes"] = ("corrected to " + wanted).mask(excluded, EXCLUDED)
    corrected["name"] = matches["name"][wanted.index]
    return pd.concat([matches.drop(wanted.index), corrected]).sort_index()


def _place(path: str | Path) -> str:
    return plain_path(os.path.abspath(path))  # noqa: PTH100


def correction_key(name: str) -> str:
    """A binomial's correction holds however it is written: with an author, in capitals, and so on.

    Anything less is taken to the letter, since `Larus cf. marinus` and `Larus sp.` parse alike.
    """
    parsed = parse_name(name)
    return parsed.canonical if len(parsed.words) > 1 else tidy(name).casefold()
