"""What each name may mean today, from its text and its book. The picture has its say later."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from zice.arrays import Floats, Ints
from zice.dataset.inferred import OPEN_OUTCOMES
from zice.labelling.captions.names import Named
from zice.taxonomy.matching import match_names
from zice.taxonomy.old_names.answers import MIN_COUNTED
from zice.taxonomy.old_names.choice import packaged_weights, probabilities
from zice.taxonomy.old_names.index import TAXON_COLUMNS
from zice.taxonomy.old_names.options import NONE, find_options
from zice.taxonomy.printed.vocabulary import Vocabulary

ASKED = ["name", "source", "catalogued"]
# The packaged weights count on terms of the picture, which lower every option but none. Here the
# picture comes in afterwards, and this makes up for them.
NONE_WEIGHT = 5.0


@dataclass(frozen=True)
class ScanOptions:
    """The options of all the names of a scan."""

    name: Ints  # among the scan's mentions
    taxa: Ints  # rows of the table of taxa, of which `NONE` is no taxon
    shares: Floats  # they add up to 1 for each name

    def sums(self, values: Floats) -> Floats:
        """For each name, of a value for each option."""
        return np.bincount(self.name, values).astype(float)


def meanings(named: list[Named], vocabulary: Vocabulary) -> tuple[pd.DataFrame, list[ScanOptions]]:
    """A table of `TAXON_COLUMNS`, and the options of each scan."""
    uses = pd.DataFrame(
        [
            (scan, mention, share, name, each.scan.record.get("source"), mention < each.catalogued)
            for scan, each in enumerate(named)
            for mention, found in enumerate(each.mentions)
            for name, share in found.names.items()
        ],
        columns=["scan", "mention", "weight", *ASKED],
    ).astype({"name": "str", "source": "str"})
    uses["query"] = uses.groupby(ASKED, dropna=False, sort=False).ngroup()
    taxa, options = _options(uses.drop_duplicates("query", ignore_index=True), vocabulary)
    pairs = uses.merge(options, on="query")
    pairs["share"] *= pairs["weight"]
    pairs = pairs.groupby(["scan", "mention", "taxon"], as_index=False)["share"].sum()
    ends = np.flatnonzero(np.diff(pairs["scan"])) + 1
    columns = (np.split(pairs[column].to_numpy(), ends) for column in ("mention", "taxon", "share"))
    return taxa, list(map(ScanOptions, *columns, strict=True))


def _options(asked: pd.DataFrame, vocabulary: Vocabulary) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The taxa, and `query, taxon, share` for each option of each name."""
    matches = match_names(asked["name"], vocabulary.backbone, suggest=False)
    is_open = matches["outcome"].isin(OPEN_OUTCOMES).to_numpy()
    tables = [
        pd.DataFrame(index=[NONE], columns=TAXON_COLUMNS, dtype="str"),
        matches[TAXON_COLUMNS],
    ]
    matched = np.flatnonzero(~is_open)
    pairs = [pd.DataFrame({"query": matched, "taxon": matched + 1, "share": 1.0})]
    if is_open.any():
        # A printed name may be a neighbour's, so it says nothing of its book's usage.
        known = matches.assign(source=asked["source"])[asked["catalogued"]].dropna(subset="phylum")
        options = find_options(asked[is_open], vocabulary.index, known)
        query = np.flatnonzero(is_open)[options.pairs["query"]]
        # The word after a printed name is as often a place as an author.
        options.terms["other_author"] *= asked["catalogued"].to_numpy()[query]
        options.terms["is_none"] = (options.pairs["taxon"] == NONE).astype("float32")
        shares = probabilities(options, {**packaged_weights("pictures"), "is_none": NONE_WEIGHT})
        taxon = options.pairs["taxon"].to_numpy()
        kept = (shares >= MIN_COUNTED) | (taxon == NONE)
        taxon = np.where(taxon == NONE, NONE, taxon + len(matches) + 1)
        pairs.append(pd.DataFrame({"query": query, "taxon": taxon, "share": shares})[kept])
        tables.append(options.taxa[TAXON_COLUMNS])
    table = pd.concat(pairs)
    used, rows = np.unique(np.append(NONE, table["taxon"]), return_inverse=True)
    taxa = pd.concat(tables).iloc[used]
    # Several names may lead to one taxon.
    codes = taxa.groupby(TAXON_COLUMNS[:-1], dropna=False, sort=False).ngroup().to_numpy()
    distinct = taxa.iloc[np.unique(codes, return_index=True)[1]].reset_index(drop=True)
    return distinct, table.assign(taxon=codes[rows[1:]])
