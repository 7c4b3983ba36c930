"""A dataset's tables as the studies use them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from zice.arrays import Ints
from zice.dataset.records import own_columns
from zice.ranks import LEVELS
from zice.taxonomy.tree import lineage_codes


@dataclass(frozen=True)
class Run:
    split_seed: int
    seed: int = 0
    hold_out: bool = False  # some training plates are kept back as seen test cases
    without_source: str = ""  # a book of which no plate is learnt from


@dataclass(frozen=True)
class Dataset:
    classes: pd.DataFrame
    plates: pd.DataFrame  # the illustrations in use; `label` is a row of `classes`, or -1
    splits: pd.DataFrame

    @cached_property
    def lineages(self) -> Ints:
        return lineage_codes(self.classes)

    def lineages_of(self, *tables: pd.DataFrame) -> list[Ints]:
        """Codes for the rows of each table that agree with each other's and with `lineages`."""
        codes = lineage_codes(pd.concat([t[list(LEVELS)] for t in (self.classes, *tables)]))
        ends = pd.Series([len(table) for table in (self.classes, *tables)]).cumsum()
        return [codes[start:end] for start, end in pairwise(ends)]

    def plates_of(self, run: Run) -> pd.DataFrame:
        """The plates with the run's `split`, and `usable` where a fit may learn from them."""
        split = self.splits[self.splits["split_seed"] == run.split_seed]
        plates = self.plates.drop(columns="split").merge(split, on="digest", validate="1:1")
        plates["held_out"] &= run.hold_out
        excluded = plates["held_out"] | (plates["source"] == run.without_source)
        return plates.assign(usable=~excluded & (plates["split"] != "test"))

    def book_left_out(self, run: Run) -> pd.DataFrame:
        """The plates of the run's `without_source`. Decided figures are never tested on."""
        plates = self.plates_of(run)
        return plates[(plates["source"] == run.without_source) & ~plates["reviewed"]]


class DatasetFiles(BaseModel):
    illustrations: Path
    classes: Path
    splits: Path

    def load(self) -> Dataset:
        classes = pd.read_parquet(self.classes)
        plates = own_columns(pd.read_parquet(self.illustrations))
        plates = plates.dropna(subset="split").reset_index(drop=True)
        plates["label"] = pd.Index(classes["species"]).get_indexer(plates["species"])
        return Dataset(classes, plates, pd.read_parquet(self.splits))
