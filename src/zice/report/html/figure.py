"""Plots, in colours that colour-blind readers can tell apart."""

import base64
import io
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from pathlib import Path

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from zice.storage.atomic import save_text

# Okabe and Ito's palette. Shapes differ too, so that colour never carries a meaning alone.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000")
MARKERS = "osD^vPX<>p*h"
matplotlib.rcParams.update(
    {
        "axes.prop_cycle": matplotlib.cycler(color=COLOURS),  # type: ignore[attr-defined]
        "axes.spines.top": False,
        "axes.spines.right": False,
        "font.size": 9,
        "legend.frameon": False,
        "svg.hashsalt": "zice",
        "text.parse_math": False,  # a `$` in a user's name is no formula
    }
)


def new_plot(width: float = 6.5, height: float = 4) -> tuple[Canvas, Axes]:
    canvas = Canvas((width, height), layout="constrained")
    return canvas, canvas.add_subplot()


def scatter_by(axes: Axes, points: pd.DataFrame, groups: pd.Series, max_groups: int = 12) -> None:
    """Plot `x, y` with one style for each of the largest groups, and grey for the others."""
    largest = groups.value_counts().index[:max_groups]
    rest = points[~groups.isin(largest)]
    if len(rest):
        axes.scatter(rest["x"], rest["y"], 9, "#bbbbbb", label="other", linewidths=0)
    for group, colour, marker in zip(largest, cycle(COLOURS), cycle(MARKERS)):
        x, y = points["x"][groups == group], points["y"][groups == group]
        axes.scatter(x, y, s=14, c=colour, marker=marker, label=group, linewidths=0, alpha=0.8)
    axes.set_axis_off()
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), markerscale=1.6)


@dataclass(frozen=True)
class Figure:
    name: str  # of its file
    caption: str
    canvas: Canvas

    @cached_property
    def svg(self) -> str:
        text = io.StringIO()
        self.canvas.savefig(text, format="svg", metadata={"Date": None})
        return text.getvalue()

    @property
    def uri(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode()).decode()

    def save(self, folder: Path) -> None:
        save_text(self.svg, folder / f"{self.name}.svg")
