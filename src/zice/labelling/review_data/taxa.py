"""Every name that the review page can show or find, as one table whose rows are its numbers."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from zice.arrays import Ints
from zice.labelling.review_data.english import english_for_groups
from zice.ranks import LEVELS, SPECIES
from zice.taxonomy.backbone import ACCEPTED, Backbone

OLD_NAME = len(LEVELS)  # in place of a level
# Signs that a species is well known, and the points that each gives.
PICTURE_POINTS, ENGLISH_POINTS, EVERYDAY_POINTS, MAX_OLD_NAME_POINTS = 3, 2, 6, 4
EVERYDAY = r"(?i)(common|domestic|house|european|eurasian) \S+$"


class Taxa:
    """Taxa and their old names, in order of name.

    A taxon is known by its path, which is its name with all above it, so homonyms stay apart.
    """

    def __init__(self, backbone: Backbone, pictured: pd.DataFrame, listed: pd.DataFrame) -> None:
        """`pictured` and `listed` hold lineages, which the backbone need not have."""
        columns = ["id", "accepted", "name", "rank", "status", "english", *LEVELS[:-1]]
        rows = backbone.where(pc.field("rank").isin([*LEVELS, "subspecies"]), columns)
        is_accepted = rows["status"].isin(ACCEPTED)
        accepted = _with_own_name(rows[is_accepted & rows["rank"].isin(LEVELS)])
        taxa = _with_ancestors(pd.concat([accepted, listed, pictured], ignore_index=True))

        meanings = pd.Series(_paths(accepted).to_numpy(), accepted["id"])
        old = rows.loc[~is_accepted, ["name"]].assign(level=OLD_NAME)
        old["link"] = rows["accepted"].map(meanings[~meanings.index.duplicated()])
        table = pd.concat([taxa, old.dropna().drop_duplicates()])
        self.table = table = table.sort_values(["name", "level"], ignore_index=True)
        self._rows = pd.Series(table.index, table["path"])[table["path"].notna().to_numpy()]
        # The row of a taxon's parent, or of what an old name means.
        self.links = self._rows_at(table["link"])
        self.levels = table["level"].to_numpy()
        self.weights = self._weights(self.rows_of(pictured))

    def rows_of(self, lineages: pd.DataFrame) -> Ints:
        """The row of each lineage's finest taxon, or -1 if it has none."""
        return self._rows_at(_paths(lineages))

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

    def _rows_at(self, paths: pd.Series) -> Ints:
        return paths.map(self._rows).fillna(-1).to_numpy(np.int64)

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


def _with_own_name(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of the backbone as lineages that end in their own name."""
    levels = rows["rank"].map({rank: level for level, rank in enumerate(LEVELS)})
    lineages = rows.reindex(columns=["id", "english", *LEVELS]).astype("str")
    for level, rank in enumerate(LEVELS):
        lineages[rank] = lineages[rank].where(levels > level).mask(levels == level, rows["name"])
    return lineages


def _paths(lineages: pd.DataFrame) -> pd.Series:
    paths = pd.Series("", lineages.index, "str")
    for rank in LEVELS:
        paths = (paths + ">" + lineages[rank].astype("str")).fillna(paths)
    return paths


def _with_ancestors(lineages: pd.DataFrame) -> pd.DataFrame:
    """Each taxon of the lineages once: `name`, `level`, `english`, `path`, and its parent's."""
    names = lineages[list(LEVELS)].astype("str")
    above, parts = pd.Series("", names.index, "str"), []
    for level, rank in enumerate(LEVELS):
        paths = above + ">" + names[rank]
        is_finest = names[list(LEVELS[level + 1 :])].isna().all(axis=1)
        english = lineages["english"].astype("str").where(is_finest)
        columns = {"name": names[rank], "path": paths, "link": above, "english": english}
        parts.append(pd.DataFrame(columns).dropna(subset="name").assign(level=level))
        above = paths.fillna(above)
    taxa = pd.concat(parts, ignore_index=True)
    return taxa.iloc[np.argsort(taxa["english"].isna(), kind="stable")].drop_duplicates("path")
