"""Choose among the names that a file and its folders give an image."""

import pandas as pd

from zice.taxonomy.matching import NOT_UNDERSTOOD
from zice.taxonomy.names import looks_like_a_species
from zice.taxonomy.tails import HYBRID, SEVERAL, UNCERTAIN

PREFERENCE = {"accepted": 0, "synonym": 0, "ambiguous": 1, "higher": 3, "unmatched": 4}
UNKNOWN_SPECIES = 2
VETO = -1


def best_reading(found: pd.DataFrame) -> pd.DataFrame:
    """Of a file's name and its folders' names, the nearest that is a species.

    An unknown binomial comes before a genus or class, since it could be any species' old name.
    A folder cannot make a sure species of a file whose name doubts it or is not understood.
    """
    if found.index.is_unique:
        return found
    is_binomial = found["name"].map(looks_like_a_species)
    unread = found["notes"].str.startswith(NOT_UNDERSTOOD) & ~found.index.duplicated()
    vetoes = is_binomial & (found["notes"].isin([UNCERTAIN, HYBRID, SEVERAL]) | unread)
    order = found["outcome"].map(PREFERENCE)
    order = order.mask(is_binomial & (found["outcome"] == "unmatched"), UNKNOWN_SPECIES)
    order = order.mask(vetoes, VETO)
    best = found.iloc[order.to_numpy().argsort(kind="stable")].groupby(level=0).head(1).sort_index()

    species = found.dropna(subset="species").groupby(level=0)["species"].unique()
    disputed = species[species.map(len) > 1]
    best.loc[disputed.index, best.columns.drop("name")] = None
    best.loc[disputed.index, "outcome"] = "ambiguous"
    best.loc[disputed.index, "notes"] = [f"named both {' and '.join(n)}" for n in disputed]
    return best
