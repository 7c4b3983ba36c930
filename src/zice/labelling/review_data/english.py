"""English names for groups of animals, of which backbones have few."""

from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import Ints
from zice.ranks import CLASS, FAMILY, LEVELS, ORDER, SPECIES

GROUPS = Path(__file__).parent / "assets/english/groups.csv"
MAX_WORDS = 3
MIN_SHARE = 0.15  # of a group's English names, for their last word to name the group
LAST_WORD = r"\b((?:sea |flying )?[a-z]+)\W*$"  # a sea lion is no lion
PLURALS = {
    r"(fish|deer|sheep|trout|salmon|cod|bass|carp|grouse|quail|snipe|[^s]s)$": r"\1",
    r"([ml])ouse$": r"\1ice",
    r"goose$": "geese",
    r"(wol|lea)f$": r"\1ves",
    r"([^aeiou])y$": r"\1ies",
    r"(ss|x|sh|ch)$": r"\1es",
    r"$": "s",
}


def english_for_groups(taxa: pd.DataFrame, parents: Ints) -> pd.Series:
    """For a table of `name`, `level` and `english`, words such as "herons, egrets".

    Large groups are listed in `GROUPS`. Other orders and families are named after their species.
    """
    listed = pd.read_csv(GROUPS, index_col=["rank", "name"])["english"].to_dict()
    groups = taxa[taxa["level"] <= FAMILY]
    keys = zip((LEVELS[level] for level in groups["level"]), groups["name"], strict=True)
    english = pd.Series([listed.get(key) for key in keys], groups.index, "str")
    english = english.fillna(_from_species(taxa, parents))
    # GBIF gives the ray-finned fishes no class that could carry their name.
    above = taxa["name"].reindex(parents[groups.index]).set_axis(groups.index)
    is_fish = (groups["level"] == ORDER) & (above == "Chordata")
    return english.mask(is_fish, (english + " (fishes)").fillna("fishes"))


def _from_species(taxa: pd.DataFrame, parents: Ints) -> pd.Series:
    levels = taxa["level"].to_numpy()
    plain = taxa["english"][levels == SPECIES].dropna().str.lower()
    words = plain.str.replace(r"\(.*", "", regex=True).str.extract(LAST_WORD)[0].dropna()
    words = words[words != "fish"]
    rows, members = words.index.to_numpy(), []
    for _ in range(SPECIES - CLASS):
        rows = np.where(rows >= 0, parents[rows], -1)
        wanted = (rows >= 0) & np.isin(levels[rows], [ORDER, FAMILY])
        members.append(pd.DataFrame({"group": rows[wanted], "word": words[wanted].to_numpy()}))
    counts = pd.concat(members).value_counts().rename("count").reset_index()
    shares = counts["count"] / counts.groupby("group")["count"].transform("sum")
    common = counts[(shares >= MIN_SHARE) & (counts["count"] > 1)].groupby("group").head(MAX_WORDS)
    return _plural(common["word"].astype("str")).groupby(common["group"]).agg(", ".join)


def _plural(words: pd.Series) -> pd.Series:
    plurals = pd.Series(np.nan, words.index, "str")
    for ending, plural in PLURALS.items():
        fits = words.str.count(ending) > 0
        plurals = plurals.fillna(words[fits].str.replace(ending, plural, n=1, regex=True))
    return plurals
