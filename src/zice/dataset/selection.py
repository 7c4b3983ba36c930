"""Decide which catalogued images a dataset uses, and say why of each that it does not."""

import pandas as pd

from zice.ranks import LEVELS
from zice.taxonomy.tree import finest_taxon

COPY_OF = "a copy of "
UNNAMED = "the catalogue gives no name"


def name_problems(images: pd.DataFrame, follow_synonyms: bool) -> pd.Series:
    """`problem`, filled also where the name cannot be used."""
    unusable = ["ambiguous", "unmatched", *([] if follow_synonyms else ["synonym"])]
    by_name = images["outcome"].isin(unusable) | finest_taxon(images).isna()
    reasons = {"synonym": "the name is a synonym", "higher": "the name gives no phylum"}
    reason = images["outcome"].map(lambda outcome: reasons.get(outcome, f"the name is {outcome}"))
    reason = reason.mask(images["name"].fillna("") == "", UNNAMED)
    return images["problem"].fillna(reason.astype("str").where(by_name))


def fold_engravings(plates: pd.DataFrame) -> pd.DataFrame:
    """Keep one plate of each engraving, and flag an engraving that has two names.

    Where a curator named it, that name counts, unless it only repeats part of a caption's lineage.
    Otherwise two species for one engraving cannot both be right, and neither is used.
    """
    plates = plates.assign(other_names=pd.Series(dtype="str"))
    named = plates[plates["engraving"].notna() & (plates["problem"] != UNNAMED)]
    for _, group in named[named.duplicated("engraving", keep=False)].groupby("engraving"):
        names = finest_taxon(group).fillna(group["name"])
        if names.nunique() > 1:
            plates.loc[group.index, "other_names"] = [
                "; ".join(sorted(set(names) - {name})) for name in names
            ]
        usable = group[group["problem"].isna()]
        decisive = usable["reviewed"] & ~_only_coarser(usable)
        # By digest last, so that the choice does not depend on the catalogue's order.
        ranked = usable.assign(minor=~decisive, depth=-usable[list(LEVELS)].count(axis=1))
        ranked = ranked.sort_values(["minor", "depth", "digest", "file"])
        deciding = usable[decisive == decisive.any()]
        if deciding["species"].nunique() > 1:
            plates.loc[usable.index, "problem"] = "the same image has two names"
        elif len(ranked) > 1:
            plates.loc[ranked.index[1:], "problem"] = COPY_OF + ranked["file"].iloc[0]
    return plates


def problem_kinds(plates: pd.DataFrame) -> pd.Series:
    """Each plate's problem, in the same words for all copies."""
    copies = plates["problem"].str.startswith(COPY_OF)
    return plates["problem"].mask(copies, "a copy or reprint of another")


def problem_counts(plates: pd.DataFrame) -> pd.Series:
    return problem_kinds(plates).value_counts()


def _only_coarser(plates: pd.DataFrame) -> pd.Series:
    """Whether another of the plates has all of a plate's taxa, and more."""
    taxa = [set(row.dropna()) for _, row in plates[list(LEVELS)].iterrows()]
    return pd.Series([any(own < other for other in taxa) for own in taxa], plates.index, bool)
