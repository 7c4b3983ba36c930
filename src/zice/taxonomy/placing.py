"""Place species in a backbone that may not list them."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from zice.ranks import LINEAGE
from zice.taxonomy.backbone import COLUMNS, Backbone
from zice.taxonomy.matching import match_names


def in_backbone(taxa: pd.DataFrame, backbone: Backbone) -> pd.DataFrame:
    """Rows with `species` and a lineage from another taxonomy, renamed as this backbone has them.

    A species that it lacks keeps its name, under the backbone's genus, family or order.
    """
    taxa = taxa.reset_index(drop=True)
    for rank in ("order", "family", "genus"):
        above = list(LINEAGE[: LINEAGE.index(rank)])
        known = higher_taxa(backbone, rank)
        found = taxa[rank].isin(known.index)
        taxa.loc[found, above] = known.loc[taxa[rank][found], above].to_numpy()
    names = taxa["species"].dropna()
    matches = match_names(names, backbone, suggest=False).set_axis(names.index)
    matches = matches.dropna(subset="species")[["species", *LINEAGE]]
    taxa.loc[matches.index, matches.columns] = matches
    return taxa


def higher_taxa(backbone: Backbone, rank: str) -> pd.DataFrame:
    """The lineages of a rank's accepted taxa, by name, without homonyms."""
    accepted = (pc.field("rank") == rank) & (pc.field("status") == "accepted")
    taxa = backbone.where(accepted, ["name", *LINEAGE])
    return taxa.drop_duplicates("name", keep=False).set_index("name")


def with_species(backbone: Backbone, species: pd.DataFrame) -> list[pa.Table]:
    """The backbone's rows, then rows for those of `species` and their taxa that it lacks."""
    own, ranks = pq.read_table(backbone.path), [*LINEAGE, "species"]
    parts = [
        species[[*ranks[:depth], *(["english"] if rank == "species" else [])]]
        .dropna(subset=rank)
        .drop_duplicates(rank)
        .assign(name=lambda table, rank=rank: table[rank], rank=rank, status="accepted")
        for depth, rank in enumerate(ranks, 1)
    ]
    added = pd.concat(parts, ignore_index=True)
    added = added[
        pc.invert(pc.is_in(pa.array(added["name"], pa.string()), own["name"])).to_pylist()
    ]
    added = added.assign(id="added:" + added["name"]).reindex(columns=COLUMNS).astype("str")
    return [own, pa.Table.from_pandas(added, preserve_index=False)]
