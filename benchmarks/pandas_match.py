"""Match names with pandas alone: `python pandas_match.py NAMES DUMP OUTPUT ENGINE [KEPT]`.

The animals are kept in the Parquet file `KEPT`, if one is named, and read from it the next time.
"""

import csv
import sys
import zipfile
from pathlib import Path

import pandas as pd

LINEAGE = ["kingdom", "phylum", "class", "order", "family", "genus"]
COLUMNS = [
    *("taxonID", "parentNameUsageID", "acceptedNameUsageID", "canonicalName"),
    *("scientificNameAuthorship", "taxonRank", "taxonomicStatus", *LINEAGE),
]
# GBIF's citations hold bare quotation marks. The pyarrow engine refuses `quoting`, so it is given
# a quotation mark that never occurs.
NO_QUOTING: dict[str, dict] = {"c": {"quoting": csv.QUOTE_NONE}, "pyarrow": {"quotechar": "\a"}}


def read_animals(dump: str, engine: str) -> pd.DataFrame:
    with zipfile.ZipFile(dump).open("Taxon.tsv") as file:
        taxa = pd.read_csv(
            file, sep="\t", usecols=COLUMNS, dtype=str, engine=engine, **NO_QUOTING[engine]
        )
    return taxa[taxa["kingdom"] == "Animalia"]


def main(names: str, dump: str, output: str, engine: str, kept: str = "") -> None:
    if kept and Path(kept).exists():
        taxa = pd.read_parquet(kept)
    else:
        taxa = read_animals(dump, engine)
        if kept:
            taxa.to_parquet(kept)
    found = pd.DataFrame({"canonicalName": Path(names).read_text().splitlines()})
    found = found.merge(taxa, how="left")
    found["taxonID"] = found["acceptedNameUsageID"].fillna(found["taxonID"])
    found = found[["canonicalName", "taxonomicStatus", "taxonID"]].set_axis(
        ["name", "outcome", "taxonID"], axis=1
    )
    found.merge(taxa[["taxonID", "canonicalName", *LINEAGE]], how="left").to_csv(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
