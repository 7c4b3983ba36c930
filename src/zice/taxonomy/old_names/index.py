"""Every name of a species or genus in the backbone, with its stems and the taxon it leads to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from zice.ranks import LINEAGE
from zice.taxonomy.backbone import ACCEPTED, Backbone
from zice.taxonomy.old_names.stems import stems
from zice.taxonomy.usages import BELOW_SPECIES, onward

TAXON_COLUMNS = ["species", *LINEAGE, "english"]
MAX_STEPS = 3  # a synonym may lead to a subspecies, and that to its species
LETTERS_PER_EDIT = 4
MAX_EDITS = 2


@dataclass(frozen=True)
class NameIndex:
    # `name, author, genus, epithet, genus_stem, stem, is_accepted`, and `taxon`, a row of `taxa`.
    names: pd.DataFrame
    taxa: pd.DataFrame  # `TAXON_COLUMNS`, and in `names` how many lead to it

    @classmethod
    def read(cls, backbone: Backbone, hidden: Iterable[str] = ()) -> Self:
        """As if the backbone lacked the `hidden` synonyms."""
        wanted = pc.field("rank").isin(["genus", "species", *BELOW_SPECIES])
        rows = backbone.where(wanted & (pc.field("status") != "misapplied"))
        accepted, below = rows["status"].isin(ACCEPTED), rows["rank"].isin(BELOW_SPECIES)
        step = pd.Index(rows["id"]).get_indexer(onward(rows))
        taxon = np.arange(len(rows))
        for _ in range(MAX_STEPS):
            taxon = np.where(step[taxon] < 0, taxon, step[taxon])
        kept = (accepted & ~below).to_numpy()[taxon] & (accepted | ~rows["name"].isin(hidden))

        names = rows[["name", "author"]].assign(taxon=taxon, is_accepted=accepted)[kept]
        names["genus"] = names["name"].str.replace(r" .*", "", regex=True)
        names["epithet"] = names["name"].str.replace(r"^\S+$|.* ", "", regex=True)
        names["genus_stem"], names["stem"] = stems(names["genus"]), stems(names["epithet"])
        taxa = rows.assign(species=rows["name"].where(rows["rank"] == "species"))[TAXON_COLUMNS]
        taxa["names"] = np.bincount(names["taxon"], minlength=len(taxa))
        return cls(names.reset_index(drop=True), taxa)

    def like(self, parts: pd.DataFrame) -> pd.DataFrame:
        """`query, row, misprint`: the names that each row of `parts` may be a form of."""
        queries = parts.assign(query=np.arange(len(parts))).query("stem != ''")
        names = self.names[["stem"]].assign(row=self.names.index)
        same = queries[["query", "stem"]].merge(names[names["stem"].isin(queries["stem"])])
        pairs = [same[["query", "row"]].to_numpy(), *self._misprinted(queries)]
        found = pd.DataFrame(np.vstack(pairs), columns=["query", "row"])
        return found.assign(misprint=found.index >= len(same))

    def _misprinted(self, queries: pd.DataFrame) -> Iterable[np.ndarray]:
        """Among all animals a changed letter is nearly always another word, so only the names
        under the same genus are compared."""
        names = self.names[self.names["genus_stem"].isin(queries["genus_stem"])]
        groups = names.groupby("genus_stem").indices
        known, given = (table["stem"].to_numpy(object) for table in (names, queries))
        limits = (queries["stem"].str.len().to_numpy() // LETTERS_PER_EDIT).clip(max=MAX_EDITS)
        numbers, rows = queries["query"].to_numpy(), names.index.to_numpy()
        for genus, asked in queries.groupby("genus_stem").indices.items():
            if (pool := groups.get(genus)) is not None:
                edits = process.cdist(given[asked], known[pool], scorer=OSA.distance)
                query, row = np.nonzero((edits > 0) & (edits <= limits[asked, None]))
                yield np.column_stack([numbers[asked[query]], rows[pool[row]]])
