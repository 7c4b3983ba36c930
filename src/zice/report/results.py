"""The results of a collection's study, read as the report needs them."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd

from zice.config.config import Config
from zice.dataset.tables import Dataset, DatasetFiles

HEADINGS = {
    "top1": "Top-1",
    "top2": "Top-2",
    "top5": "Top-5",
    "top10": "Top-10",
    "genus": "Genus",
    "family": "Family",
    "order": "Order",
    "hierarchical": "Hierarchical",
}


@dataclass(frozen=True)
class Results:
    config: Config
    files: dict[str, Path]  # by the names that the rule gives them
    predictions: dict[str, Path] = field(default_factory=dict)  # by model
    fits: dict[str, Path] = field(default_factory=dict)  # by model

    def table(self, name: str) -> pd.DataFrame:
        return pd.read_parquet(self.files[name])

    @property
    def all_splits(self) -> str:
        """What a figure of `by_model` rests on, in words."""
        count = len(self.config.split.seeds)
        return f"as the mean of {count} splits" if count > 1 else "on the first split"

    def seed_hits(self, model: str, setting: str = "zsl") -> pd.DataFrame:
        """A model's hits on the first split, by seed and digest."""
        first = [("setting", "==", setting), ("split_seed", "==", self.config.split.seeds[0])]
        hits = pd.read_parquet(self.predictions[model], filters=first)
        return hits.set_index(["seed", "digest"]).drop(columns="setting")

    def hits(self, model: str, setting: str = "zsl") -> pd.DataFrame:
        """The same by digest, as the mean of the seeds."""
        return self.seed_hits(model, setting).groupby("digest").mean()

    @cached_property
    def dataset(self) -> Dataset:
        return DatasetFiles.model_validate(self.files).load()

    @cached_property
    def paths(self) -> pd.Series:
        """Each readable illustration's location, by digest."""
        images = self.table("images").query("problem.isna()").drop_duplicates("digest")
        return images.set_index("digest")["path"]

    def runs(
        self, setting: str, subset: str | None = "all", first_split: bool = False
    ) -> pd.DataFrame:
        """One row for each model, subset, split and seed; one column for each metric."""
        rows = self.table("metrics")
        rows = rows[(rows["setting"] == setting) & ((rows["subset"] == subset) | (subset is None))]
        if first_split:
            rows = rows[rows["split_seed"] == self.config.split.seeds[0]]
        return rows.pivot(
            index=["model", "subset", "split_seed", "seed"], columns="metric", values="value"
        )

    def by_model(
        self, setting: str, subset: str = "all", first_split: bool = False
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The mean and the spread: over the seeds of the first split, or else over the splits."""
        runs = self.runs(setting, subset, first_split)
        if not first_split:
            runs = runs.groupby(["model", "split_seed"]).mean()
        return runs.groupby("model").mean(), runs.groupby("model").std()

    def by_subset(
        self, model: str, setting: str, prefix: str = "", first_split: bool = False
    ) -> pd.DataFrame:
        """One model's means, for the subsets that start with `prefix`."""
        runs = self.runs(setting, None, first_split).query("model == @model")
        means = runs.groupby(["subset", "split_seed"]).mean().groupby("subset").mean()
        chosen = means[means.index.str.startswith(prefix)]
        return chosen.rename(lambda name: name.removeprefix(prefix))


def headed(
    table: pd.DataFrame, rows: list[str] | None = None, index: str = "Model"
) -> pd.DataFrame:
    """The usual metrics in their usual order, under their headings."""
    shown = table.reindex(index=rows, columns=list(HEADINGS)).rename(columns=HEADINGS)
    return shown.rename_axis(index=index, columns=None)
