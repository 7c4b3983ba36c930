"""The species for which photographs and text are worth fetching."""

from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from zice.errors import ZiceError
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.matching import NAMES_A_SPECIES, names_of


class WantedSpecies(BaseModel):
    matches: Path
    backbone: Path
    follow_synonyms: bool

    def names(self) -> dict[str, list[str]]:
        """Each illustrated species, with its own name and its synonyms."""
        table = pd.read_parquet(self.matches, columns=["outcome", "species"])
        usable = table["outcome"].isin(NAMES_A_SPECIES if self.follow_synonyms else ["accepted"])
        if not usable.any():
            raise ZiceError(f"No illustration has a species' name; see {self.matches}.")
        return names_of(sorted(set(table["species"][usable])), Backbone(self.backbone))
