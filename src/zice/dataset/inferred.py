"""Which plates have a name to infer, and how the dataset marks those that were."""

import pandas as pd

from zice.dataset.selection import COPY_OF
from zice.ranks import LINEAGE
from zice.taxonomy.corrections import EXCLUDED

INFERRED = "inferred"
OPEN_OUTCOMES = ["unmatched", "ambiguous"]


def open_plates(plates: pd.DataFrame) -> pd.DataFrame:
    """The readable plates that are left out for their name alone, and not by a correction."""
    for_its_name = plates["problem"].isin([f"the name is {outcome}" for outcome in OPEN_OUTCOMES])
    return plates[for_its_name & (plates["notes"] != EXCLUDED)]


def with_inferred(plates: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    """Give plates their inferred taxa, with `probability` and `reason`. None gets a `split`.

    An engraving counts once: under the name that matched, or else under the finest and likeliest.
    """
    found = found.dropna(subset="rank")
    plates = plates.assign(probability=found["probability"], reason=found["reason"])
    taxa = ["species", *LINEAGE, "english"]
    plates.loc[found.index, taxa] = found[taxa]
    plates.loc[found.index, ["outcome", "problem"]] = [INFERRED, None]

    ranked = found.assign(coarse=found["species"].isna())
    ranked = ranked.sort_values(["coarse", "probability"], ascending=[True, False], kind="stable")
    rivals = pd.concat([plates[plates["split"].notna()], plates.loc[ranked.index]])
    first = rivals.groupby("engraving")["file"].transform("first")
    copies = rivals.index[rivals.duplicated("engraving") & rivals["split"].isna()]
    plates.loc[copies, "problem"] = COPY_OF + first[copies]
    return plates


def recovered(plates: pd.DataFrame) -> pd.DataFrame:
    """The inferred plates that the saved model learns from."""
    return plates[(plates["outcome"] == INFERRED) & plates["problem"].isna()]
