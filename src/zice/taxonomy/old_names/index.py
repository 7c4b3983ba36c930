"""Every name of a species or genus in the backbone, with its stems and the taxon it leads to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from rapidfuzz import process
from rapidfuzz.distance import OSA

from zice.arrays import Bools
from zice.parallel import thread_map
from zice.ranks import LINEAGE
from zice.taxonomy.backbone import ACCEPTED, GROUP_ROWS, Backbone
from zice.taxonomy.old_names.stems import as_array, name_parts, shares_stem, stems
from zice.taxonomy.usages import BELOW_SPECIES, NO_TAXON, accepted_rows, with_relatives

TAXON_COLUMNS = ["species", *LINEAGE, "english"]
RANKS = ["genus", "species", *BELOW_SPECIES]
USABLE = pc.field("rank").isin(RANKS) & (pc.field("status") != "misapplied")
LETTERS_PER_EDIT = 4
MAX_EDITS = 2


@dataclass(frozen=True)
class NameIndex:
    # `name, author, genus, epithet, genus_stem, stem, is_accepted`, and `taxon`, a row of `taxa`.
    names: pd.DataFrame
    taxa: pd.DataFrame  # `TAXON_COLUMNS`, and in `names` how many lead to it

    @classmethod
    def read(
        cls, backbone: Backbone, hidden: Iterable[str] = (), asked: pd.Series | None = None
    ) -> Self:
        """As if the backbone lacked the `hidden` synonyms.

        With `asked`, it may hold only what bears on those names, which is far quicker.
        """
        if asked is None:
            table = pq.read_table(backbone.path, filters=USABLE)
        else:
            chosen = with_relatives(_akin(asked, backbone), backbone, synonyms=True)
            table = backbone.rows(chosen).filter(USABLE)
        rows, taxon = table.to_pandas(), accepted_rows(table)
        accepted = rows["status"].isin(ACCEPTED)
        kept = (taxon != NO_TAXON) & (accepted | ~rows["name"].isin(hidden))

        names = rows[["name", "author"]].assign(taxon=taxon, is_accepted=accepted)[kept]
        for part, words in zip(("genus", "epithet"), _words(as_array(names["name"])), strict=True):
            names[part] = pd.array(words, "str")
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


def _akin(asked: pd.Series, backbone: Backbone) -> Bools:
    """The backbone's rows whose genus or epithet has the stem of an asked name's."""
    parts = name_parts(asked)
    genera, epithets = parts["genus_stem"], parts["stem"][parts["stem"] != ""]

    def akin(names: pa.Array) -> Bools:
        genus, epithet = _words(names)
        genus = genus.dictionary_encode()
        by_genus = shares_stem(genus.dictionary, genera)[genus.indices]
        return by_genus | shares_stem(epithet, epithets)

    names = backbone.read(["name"])["name"]
    starts = range(0, len(names) + 1, GROUP_ROWS)
    blocks = (names.slice(start, GROUP_ROWS).combine_chunks() for start in starts)
    return np.concatenate(list(thread_map(akin, blocks)))


def _words(names: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The first word of each name, and its last, which is empty where it has only one."""
    words = pc.split_pattern(names, " ")
    offsets = words.offsets.to_numpy()
    first, last = offsets[:-1], offsets[1:] - 1
    return words.values.take(first), words.values.take(
        pa.array(last, mask=last == first)
    ).fill_null("")
