"""Every name that the review page can show or find, as one table whose rows are its numbers."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from zice.arrays import Ints
from zice.labelling.review_data.english import english_for_groups
from zice.ranks import LEVELS, SPECIES
from zice.taxonomy.backbone import ACCEPTED, Backbone
from zice.taxonomy.tree import GAP, lineage_codes

NONE = -1  # in place of a row
OLD_NAME = len(LEVELS)  # in place of a level
# Signs that a species is well known, and the points that each gives.
PICTURE_POINTS, ENGLISH_POINTS, EVERYDAY_POINTS, MAX_OLD_NAME_POINTS = 3, 2, 6, 4
EVERYDAY = r"(?i)(common|domestic|house|european|eurasian) \S+$"


class Taxa:
    """Taxa and their old names, in order of name. Homonyms have a row each."""

    def __init__(self, backbone: Backbone, pictured: pd.DataFrame, listed: pd.DataFrame) -> None:
        """`pictured` and `listed` hold lineages, which the backbone need not have."""
        is_accepted = pc.field("status").isin(ACCEPTED)
        columns = ["id", "name", "rank", "english", *LEVELS[:-1]]
        accepted = _as_lineages(
            backbone.where(is_accepted & pc.field("rank").isin(LEVELS), columns)
        )
        lineages = [
            part.reindex(columns=["english", *LEVELS]) for part in (accepted, listed, pictured)
        ]
        taxa, finest = _tree(
            pd.concat([part.astype("str") for part in lineages], ignore_index=True)
        )
        of_accepted, of_listed, of_pictured = np.split(
            finest, np.cumsum([len(accepted), len(listed)])
        )

        old = backbone.where(~is_accepted, ["name", "accepted"])
        meant = (
            pc.index_in(pa.array(old["accepted"]), pa.array(accepted["id"])).to_pandas().dropna()
        )
        old = old.loc[meant.index, ["name"]].assign(
            level=OLD_NAME, link=of_accepted[meant.astype(int)]
        )
        table = pd.concat([taxa, old.drop_duplicates()], ignore_index=True)
        order = [("name", "ascending"), ("level", "ascending")]
        table = table.take(pc.sort_indices(pa.table(table), order).to_numpy())
        sorted_rows = np.append(np.argsort(table.index), NONE)

        self.table = table.reset_index(drop=True)
        self.levels = table["level"].to_numpy()
        self.links = sorted_rows[table["link"]]  # a taxon's parent, or what an old name means
        self.listed, self.pictured = sorted_rows[of_listed], sorted_rows[of_pictured]
        self.weights = self._weights(self.pictured)

    def by_name(self, names: Iterable[str]) -> dict[tuple[str, str], list[int]]:
        """For each rank and name, the rows of its taxa, the best known first."""
        rows = np.flatnonzero(self.table["name"].isin(set(names)) & (self.levels != OLD_NAME))
        rows = rows[np.argsort(-self.weights[rows], kind="stable")]
        found = defaultdict(list)
        for row, name in zip(rows.tolist(), self.table["name"].iloc[rows], strict=True):
            found[LEVELS[self.levels[row]], name].append(row)
        return found

    def lineage(self, row: int) -> list[int]:
        """A taxon's row, and those of the taxa above it."""
        return [row, *self.lineage(int(self.links[row]))] if row >= 0 else []

    def for_page(self) -> dict[str, Any]:
        """A single string is the quickest for a browser to load and to search."""
        english = self.table["english"].fillna(english_for_groups(self.table, self.links))
        names = [
            column.fillna("").astype("str").str.replace(r"[\t\n\r]", " ", regex=True)
            for column in (self.table["name"], english)
        ]
        return {
            "text": "".join((names[0] + "\t" + names[1] + "\n").tolist()),
            "levels": "".join(map(str, self.levels.tolist())),
            "links": self.links.tolist(),
            "weights": self.weights.tolist(),
        }

    def _weights(self, pictured: Ints) -> Ints:
        """How well known each taxon is. A group has the points of all that it holds."""
        english, count = self.table["english"], len(self.table)
        old_names = np.bincount(self.links[self.levels == OLD_NAME], minlength=count)
        weights = old_names.clip(max=MAX_OLD_NAME_POINTS)
        weights += PICTURE_POINTS * np.bincount(pictured[pictured >= 0], minlength=count)
        weights += ENGLISH_POINTS * english.notna().to_numpy()
        weights += EVERYDAY_POINTS * english.str.match(EVERYDAY).to_numpy()
        for level in range(SPECIES, 0, -1):
            rows = np.flatnonzero((self.levels == level) & (self.links >= 0))
            np.add.at(weights, self.links[rows], weights[rows])
        return weights


def _as_lineages(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of the backbone as lineages that end in their own name."""
    levels = pc.index_in(pa.array(rows["rank"]), pa.array(LEVELS)).to_numpy()
    lineages = rows.reindex(columns=["id", "english", *LEVELS]).astype("str")
    for level, rank in enumerate(LEVELS):
        lineages[rank] = lineages[rank].where(levels > level, rows["name"].where(levels == level))
    return lineages


def _tree(lineages: pd.DataFrame) -> tuple[pd.DataFrame, Ints]:
    """Each taxon once, with its parent's row as `link`; and the row of each lineage's finest."""
    codes = lineage_codes(lineages)
    finest = np.full(len(lineages), NONE)
    parts: list[pd.DataFrame] = []
    for level, rank in enumerate(LEVELS):
        named = np.flatnonzero(codes[:, level] != GAP)
        first = named[np.unique(codes[named, level], return_index=True)[1]]
        part = pd.DataFrame({"name": lineages[rank].iloc[first], "link": finest[first]})
        finest[named] = sum(map(len, parts)) + codes[named, level]
        parts.append(part.assign(level=level))
    english = lineages["english"].set_axis(finest).dropna()
    taxa = pd.concat(parts, ignore_index=True)
    return taxa.assign(english=english[~english.index.duplicated()].reindex(taxa.index)), finest
