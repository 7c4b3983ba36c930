"""The VisEn paper's Tables 1 to 5 as measured here, above the paper's own figures."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import get_args

import pandas as pd
import yaml

from zice.config.classical import Cdl, Sae, Spaces, Sync
from zice.config.visen import AttributeStudy
from zice.report.html.table import Table
from zice.report.papers import BUSTREO

FEATURES = ["Features", "Dimensions"]
QUOTED = (
    f"Rows marked (quoted) are from {BUSTREO}, on the whole data set; their VisEn is a ResNet-152. "
    "All other rows were measured in this run."
)
LOSSES = {
    "one_vs_other": "One-vs-other",
    "crammer_singer": "Crammer-Singer",
    "structured": "Structured",
}
SAE_COLUMNS = [
    f"{direction}, {split}"
    for direction in ("Encoder", "Decoder")
    for split in ("random", "standard", "proposed")
]


@dataclass(frozen=True)
class PaperTables:
    """A table whose method was not run is None."""

    settings: AttributeStudy
    metrics: pd.DataFrame

    @cached_property
    def published(self) -> dict[str, list[list[object]]]:
        file = Path(__file__).parent / "assets/tables/published.yaml"
        tables = yaml.safe_load(file.read_text(encoding="utf-8"))
        return {name: table[self.settings.dataset] for name, table in tables.items()}

    def attributes(self, generated: pd.DataFrame) -> Table:
        """`generated` is the main split's captions."""
        groups = {"test_unseen": "Unseen classes", "test_seen": "Seen classes, new images"}
        names = {"captioner": "Captioner", "all_absent": "All absent", "majority": "Majority"}
        ours = generated.groupby(generated["role"].map(groups).fillna("Training images"))[
            list(names)
        ]
        columns = ["Training images", groups["test_unseen"]]
        quoted = self._quoted("attributes", ["Prediction"], columns)
        values = pd.concat([quoted.iloc[:0], ours.mean().T.rename(names), quoted])
        caption = (
            "Attributes predicted rightly, in %. *All absent* says nothing of any image, "
            "and *Majority* gives each attribute its usual value in training."
        )
        return _table(1, caption, values.rename_axis("Prediction"))

    def sync(self) -> Table | None:
        methods = self.settings.methods.items()
        losses = {name: LOSSES[one.loss] for name, one in methods if isinstance(one, Sync)}
        rows = self._main("zsl")
        ours = _by_features(rows, rows["method"].map(losses))
        caption = f"SynC's top-1 in % under each loss. {self._split_note}"
        values = self._with_quoted(ours, "sync", list(LOSSES.values()))
        return _table(2, caption, values) if losses else None

    def sae(self) -> Table | None:
        directions = {
            name: one.direction[0].title()
            for name, one in self.settings.methods.items()
            if isinstance(one, Sae) and len(one.direction) == 1
        }
        if not directions:
            return None
        rows = self.metrics.query("setting == 'zsl' and model != 'best' and subset != 'all'")
        ours = _by_features(rows, rows["method"].map(directions) + ", " + rows["subset"])
        caption = "SAE's top-1 in %, in each direction and split."
        return _table(3, caption, self._with_quoted(ours, "sae", SAE_COLUMNS))

    def cdl(self) -> Table | None:
        names = [name for name, one in self.settings.methods.items() if isinstance(one, Cdl)]
        if not names:
            return None
        parts = []
        for part in ("mean", "sd"):
            rows = self._main(f"iterations_{part}").query("method == @names[0]")
            ours = _by_features(rows, rows["metric"])
            parts.append(self._with_quoted(ours, f"cdl_{part}", list(get_args(Spaces))))
        caption = (
            "CDL's mean top-1 in %, in the visual (v), attribute (a) and latent (l) spaces. "
            f"{self._split_note}"
        )
        over = f"{self.settings.cdl_iterations} iterations"
        return replace(_table(4, caption, parts[0]), spread=parts[1], spread_over=over)

    def methods(self) -> Table:
        rows = self.metrics.query("setting == 'zsl' and subset != 'all'")
        ours = rows.pivot_table("value", "model", "subset", sort=False)
        ours = ours.sort_values(self.settings.splits[0], ascending=False)
        quoted = self._quoted("methods", ["Model"], ["standard", "proposed"])
        values = pd.concat([ours, quoted]).rename_axis("Model").rename(columns=str.title)
        caption = "Top-1 in % on each split. `best`, in bold, averages the leaders on validation."
        bold = values.notna().mul(values.index == "best", axis=0)
        return replace(_table(5, caption, values), bold=bold, max_rows=len(values))

    @property
    def _split_note(self) -> str:
        if (split := self.settings.splits[0]) == "proposed":
            return "All are on the proposed split."
        return f"Ours are on the {split} split, the paper's on the proposed one."

    def _main(self, setting: str) -> pd.DataFrame:
        return self.metrics.query("setting == @setting and model != 'best' and subset == 'all'")

    def _quoted(self, table: str, index: list[str], columns: list[str]) -> pd.DataFrame:
        quoted = pd.DataFrame(self.published[table], columns=[*index, *columns])
        quoted[index[0]] += " (quoted)"
        return quoted.set_index(index).astype(float)

    def _with_quoted(self, ours: pd.DataFrame, table: str, columns: list[str]) -> pd.DataFrame:
        return pd.concat([ours, self._quoted(table, FEATURES, columns)])[columns]


def _table(number: int, caption: str, values: pd.DataFrame) -> Table:
    return Table(f"table{number}", caption, values, in_paper=f"Table {number}", notes=QUOTED)


def _by_features(rows: pd.DataFrame, columns: pd.Series) -> pd.DataFrame:
    """Where two configured methods share a column, the first is shown."""
    table = rows.assign(column=columns).pivot_table(
        "value", ["features", "dimensions"], "column", "first", sort=False
    )
    return table.rename_axis(FEATURES)
