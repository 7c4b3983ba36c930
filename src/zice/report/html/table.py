"""A table of the report, which also goes out as CSV and LaTeX."""

from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from tabulate import tabulate

from zice.storage.atomic import save_text
from zice.storage.tables import to_csv

LATEX = str.maketrans(
    {symbol: f"\\{symbol}" for symbol in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "±": r"$\pm$", "[": "{[}", "*": "{*}"}
)


class Cell(NamedTuple):
    text: str
    note: str = ""
    bold: bool = False
    numeric: bool = False


@dataclass(frozen=True)
class Table:
    """`spread`, `quoted` and `bold` cover any of the rows and columns of `values`."""

    name: str  # of its files
    caption: str
    values: pd.DataFrame  # the index names the rows
    spread: pd.DataFrame | None = None  # standard deviations
    quoted: pd.DataFrame | None = None  # published figures, shown below ours
    bold: pd.DataFrame | None = None
    decimals: int = 1

    @property
    def header(self) -> list[str]:
        return [str(name or "") for name in (*self.values.index.names, *self.values.columns)]

    def rows(self) -> list[list[Cell]]:
        extras = [
            pd.DataFrame(extra).reindex_like(self.values).to_numpy(object)
            for extra in (self.spread, self.quoted, self.bold)
        ]
        labels = self.values.index.to_frame().to_numpy(object)
        return [
            [*(Cell(str(label)) for label in names), *map(self._cell, *columns)]
            for names, *columns in zip(labels, self.values.to_numpy(object), *extras, strict=True)
        ]

    def save(self, folder: Path) -> None:
        parts = {
            "": self.values,
            " (sd)": self.spread,
            " (quoted)": self.quoted,
            " (bold)": self.bold,
        }
        wide = [
            part.reindex(self.values.index).add_suffix(suffix) if suffix else part
            for suffix, part in parts.items()
            if part is not None
        ]
        save_text(to_csv(pd.concat(wide, axis=1).reset_index()), folder / f"{self.name}.csv")
        save_text(self._latex(), folder / f"{self.name}.tex")

    def _cell(self, value: object, spread: float, quoted: float, bold: object) -> Cell:
        text = self._format(value) + ("" if pd.isna(spread) else f" ± {self._format(spread)}")
        note = "" if pd.isna(quoted) else f"{quoted:,g}"
        return Cell(text, note, bold == 1, isinstance(value, Real) or pd.isna(value))

    def _format(self, value: object) -> str:
        if pd.isna(value):
            return "-"
        if isinstance(value, Real):
            return f"{value:,}" if isinstance(value, Integral) else f"{value:,.{self.decimals}f}"
        return str(value)

    def _latex(self) -> str:
        def typeset(cell: Cell) -> str:
            text = (cell.text + (f" ({cell.note})" if cell.note else "")).translate(LATEX)
            return f"\\textbf{{{text}}}" if cell.bold else text

        header, *body = ([*map(typeset, row)] for row in [[*map(Cell, self.header)], *self.rows()])
        alignment = ["left"] * self.values.index.nlevels + ["right"] * self.values.shape[1]
        return tabulate(body, header, "latex_raw", colalign=alignment, disable_numparse=True) + "\n"
