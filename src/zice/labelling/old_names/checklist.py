"""The names that a person should check, in the layout of the corrections table."""

import pandas as pd

from zice.dataset.inferred import INFERRED, recovered
from zice.dataset.selection import UNNAMED
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.corrections import correction_key
from zice.taxonomy.matching import match_names
from zice.taxonomy.tree import finest_taxon

COLUMNS = [
    *("name", "file", "correction", "outcome", "probability", "plates"),
    *("suggestions", "reason", "example", "source"),
]
MIN_FILLED = 0.5  # a suggestion that is likelier wrong than right is only listed


def names_to_check(plates: pd.DataFrame, found: pd.DataFrame, backbone: Backbone) -> pd.DataFrame:
    """A row for each name, or for each plate where the plates of a name disagree.

    `found` has the answers for some of `plates`. The likeliest gain comes first: a plate that is
    left out gains if its suggestion is right, and an inferred one if it is wrong.
    """
    table = plates.loc[found.index, ["name", "file", "outcome", "source"]]
    suggested = found["likeliest_probability"] >= MIN_FILLED
    higher = (found["rank"] + " " + finest_taxon(found)).where(found["species"].isna())
    correction = found["likeliest"].where(suggested).fillna(higher)
    table["probability"] = found["likeliest_probability"].where(suggested, found["probability"])
    # The corrections table cannot tell homonyms apart, and would refuse them.
    outcomes = match_names(correction.fillna(""), backbone, suggest=False)["outcome"]
    table["correction"] = correction.mask(outcomes.isin(["ambiguous", "unmatched"]).to_numpy())
    table["suggestions"] = found["suggestions"]
    table["reason"] = found["reason"].fillna(plates["notes"])
    chance = found["likeliest_probability"].fillna(0)
    is_settled = (table["outcome"] == INFERRED) & found["species"].notna()
    table["gain"] = chance.mask(is_settled, 1 - chance)

    keys = plates["name"].map({name: correction_key(name) for name in plates["name"].unique()})
    # A correction by name would also change the plates that matched, or have their own.
    alone = keys[table.index].isin([*keys.drop(table.index), ""])
    alone |= table["correction"].fillna("").groupby(keys).transform("nunique") > 1
    table["example"], table["file"] = table["file"], table["file"].where(alone)
    groups = table.groupby([keys[table.index], table["file"].fillna("")])["gain"]
    table = table.assign(plates=groups.transform("size"), gain=groups.transform("sum"))
    table = table[groups.cumcount() == 0]
    ordered = table.sort_values(["gain", "plates", "name"], ascending=[False, False, True])
    return ordered[COLUMNS].round(3)


def counts(plates: pd.DataFrame) -> str:
    """How many plates were used, recovered and left, in words."""
    unnamed = plates["problem"] == UNNAMED
    apart = f" That is apart from scans that the catalogue gives no name ({unnamed.sum():,})."
    plates = plates[~unnamed]
    used, inferred = plates["split"].count(), recovered(plates)
    return (
        f"Of {len(plates):,} plates, {used:,} were used under their own names, {len(inferred):,} "
        f"were recovered from old names ({inferred['species'].count():,} to species), and "
        f"{len(plates) - used - len(inferred):,} were left out.{apart if unnamed.any() else ''}"
    )
