"""The species for which photographs and text are worth fetching."""

from pathlib import Path

import pandas as pd

from zice.errors import ZiceError
from zice.taxonomy.matching import NAMES_A_SPECIES


def wanted_species(matches: Path, follow_synonyms: bool) -> list[str]:
    table = pd.read_parquet(matches, columns=["outcome", "species"])
    usable = table["outcome"].isin(NAMES_A_SPECIES if follow_synonyms else ["accepted"])
    if not usable.any():
        raise ZiceError(f"No illustration has a species' name; {matches} has each outcome.")
    return sorted(set(table["species"][usable]))
