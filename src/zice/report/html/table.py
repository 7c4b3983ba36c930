"""A table of the report, which also goes out whole as CSV and LaTeX."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from numbers import Integral, Real
from pathlib import Path

import pandas as pd

from zice.report.html.exhibit import Exhibit
from zice.report.html.latex import Cell, latex_table
from zice.storage.atomic import save_text

MAX_ROWS = 60
NUMBER_WIDTH, TEXT_WIDTH = 7, 12


@dataclass(frozen=True)
class Table(Exhibit):
    """`spread`, `low`, `high`, `quoted` and `bold` cover any of the cells of `values`."""

    kind = "Table"

    values: pd.DataFrame  # the index names the rows
    _: KW_ONLY
    spread: pd.DataFrame | None = None  # standard deviations
    spread_over: str = "the seeds"
    low: pd.DataFrame | None = None  # the ends of 95% intervals, in %
    high: pd.DataFrame | None = None
    quoted: pd.DataFrame | None = None  # the paper's figures, shown below ours
    bold: pd.DataFrame | None = None
    decimals: int = 1
    max_rows: int = MAX_ROWS  # on the page; the files have all
    stacked: bool = False  # on a narrow screen, each row becomes a card

    @property
    def header(self) -> list[str]:
        return [str(name or "") for name in (*self.values.index.names, *self.values.columns)]

    @property
    def numeric(self) -> list[bool]:
        """For each column of `header`."""
        kinds = self.values.infer_objects().dtypes.map(pd.api.types.is_numeric_dtype)
        return [False] * self.values.index.nlevels + kinds.tolist()

    @property
    def min_width(self) -> int:
        """In characters, with all text wrapped but no number or word of a heading broken."""
        return sum(
            max([NUMBER_WIDTH if is_number else TEXT_WIDTH, *map(len, heading.split())]) + 1
            for heading, is_number in zip(self.header, self.numeric, strict=True)
        )

    @cached_property
    def rows(self) -> list[list[Cell]]:
        extras = [
            self._aligned(extra).to_numpy(object)
            for extra in (self.spread, self.low, self.high, self.quoted, self.bold)
        ]
        labels = self.values.index.to_frame().to_numpy(object)
        return [
            [*(Cell(str(label)) for label in names), *map(self._cell, *columns, strict=True)]
            for names, *columns in zip(labels, self.values.to_numpy(object), *extras, strict=True)
        ]

    def key(self, paper: str) -> str:
        """The notes, and what the marks in its cells mean."""
        meanings = {
            f"± is the standard deviation over {self.spread_over}.": self.spread,
            "The range below a figure is its 95% interval.": self.low,
            f"Figures in brackets are quoted from {paper}, and rest on its data.": self.quoted,
        }
        used = (text for text, part in meanings.items() if self._aligned(part).count().any())
        return " ".join([self.notes, *used]).strip()

    def save(self, folder: Path, paper: str) -> dict[str, str]:
        parts = {"sd": self.spread, "low": self.low, "high": self.high}
        parts |= {"quoted": self.quoted, "bold": self.bold}
        extras = [
            self._aligned(part).dropna(axis=1, how="all").add_suffix(f" ({name})")
            for name, part in parts.items()
        ]
        wide = pd.concat([self.values, *extras], axis=1).reset_index()
        after = f"After {self.in_paper} of {paper}." if self.in_paper else ""
        caption = " ".join(filter(None, [self.caption, after, self.key(paper)]))
        latex = latex_table(self.name, caption, self.header, self.rows, self.numeric)
        save_text(latex, folder / f"{self.name}.tex")
        return {"CSV": self._save_csv(wide, folder), "LaTeX": f"{self.name}.tex"}

    def _aligned(self, part: pd.DataFrame | None) -> pd.DataFrame:
        return pd.DataFrame(part).reindex_like(self.values)

    def _cell(
        self, value: float, spread: float, low: float, high: float, quoted: float, bold: object
    ) -> Cell:
        text = self._format(value) + ("" if pd.isna(spread) else f" ± {self._format(spread)}")
        if pd.notna(low):
            note = f"{self._format(low)}\N{EN DASH}{self._format(high)}"
            return Cell(f"{text}%", note, bold == 1, (low, value, high))
        return Cell(text, "" if pd.isna(quoted) else f"({quoted:,g})", bold == 1)

    def _format(self, value: object) -> str:
        if pd.isna(value):
            return "-"
        if isinstance(value, Real):
            return f"{value:,}" if isinstance(value, Integral) else f"{value:,.{self.decimals}f}"
        return str(value)
