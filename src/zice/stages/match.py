"""Match each catalogued image's name against the backbone."""

from pathlib import Path

import pandas as pd

from zice.artifacts import save_table
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.corrections import apply_corrections, read_corrections
from zice.taxonomy.matching import match_names
from zice.taxonomy.names import looks_like_a_species

PREFERENCE = {"accepted": 0, "synonym": 0, "ambiguous": 1, "higher": 3, "unmatched": 4}
UNKNOWN_SPECIES = 2


def run(catalogue: Path, backbone: Path, corrections: Path | None, matches: Path) -> None:
    table, index = pd.read_parquet(catalogue), Backbone(backbone)
    readings = table["readings"].explode()
    found = _best_reading(match_names(readings, index).set_axis(readings.index))
    if corrections:
        found = apply_corrections(found, table["file"], read_corrections(corrections), index)
    assert found.index.equals(table.index), "later stages pair rows by position"
    save_table(found, matches)


def _best_reading(found: pd.DataFrame) -> pd.DataFrame:
    """Of a file's name and its folders' names, the nearest that is a species.

    An unknown binomial comes before a genus or class, since it could be any species' old name.
    """
    if found.index.is_unique:
        return found
    unknown = (found["outcome"] == "unmatched") & found["name"].map(looks_like_a_species)
    order = found["outcome"].map(PREFERENCE).mask(unknown, UNKNOWN_SPECIES)
    best = found.iloc[order.to_numpy().argsort(kind="stable")].groupby(level=0).head(1).sort_index()

    species = found.dropna(subset="species").groupby(level=0)["species"].unique()
    disputed = species[species.map(len) > 1]
    best.loc[disputed.index, best.columns.drop("name")] = None
    best.loc[disputed.index, "outcome"] = "ambiguous"
    best.loc[disputed.index, "notes"] = [f"named both {' and '.join(n)}" for n in disputed]
    return best
