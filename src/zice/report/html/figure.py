"""Plots, in colours that colour-blind readers can tell apart."""

import base64
import io
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from PIL import Image

from zice.report.html.exhibit import Exhibit
from zice.report.html.gallery import jpeg_uri
from zice.storage.atomic import save_text

# Okabe and Ito's palette. Shapes differ too, so that colour never carries a meaning alone.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000")
MARKERS = "osD^vPX<>p*h"
MAX_SHAPES = 1500  # more points than this are drawn as one picture, to keep the page light
EMBEDDED_PNG = re.compile(r'href="data:image/png;base64,([^"]+)"')
matplotlib.rcParams.update(
    {
        "axes.prop_cycle": matplotlib.cycler(color=COLOURS),  # type: ignore[attr-defined]
        "axes.spines.top": False,
        "axes.spines.right": False,
        "font.size": 9,
        "legend.frameon": False,
        "savefig.dpi": 150,
        "svg.fonttype": "none",  # text stays text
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
    style: dict[str, Any] = {"linewidths": 0, "rasterized": len(points) > MAX_SHAPES}
    if len(rest):
        axes.scatter(rest["x"], rest["y"], 9, "#bbbbbb", label="other", **style)
    for group, colour, marker in zip(largest, cycle(COLOURS), cycle(MARKERS)):
        x, y = points["x"][groups == group], points["y"][groups == group]
        axes.scatter(x, y, s=14, c=colour, marker=marker, label=group, alpha=0.8, **style)
    axes.set_axis_off()
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), markerscale=1.6)


@dataclass(frozen=True)
class Figure(Exhibit):
    kind = "Figure"

    canvas: Canvas
    data: pd.DataFrame  # what it shows

    @cached_property
    def svg(self) -> str:
        text = io.StringIO()
        self.canvas.savefig(text, format="svg", metadata={"Date": None})
        return EMBEDDED_PNG.sub(_lighter, text.getvalue())

    @property
    def uri(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode()).decode()

    def save(self, folder: Path, paper: str) -> dict[str, str]:
        save_text(self.svg, folder / f"{self.name}.svg")
        return {"SVG": f"{self.name}.svg", "CSV": self._save_csv(self.data, folder)}


def _lighter(png: re.Match[str]) -> str:
    """A plate as JPEG, which is a fraction of the size. Matplotlib embeds only PNG."""
    image = Image.open(io.BytesIO(base64.b64decode(png[1]))).convert("RGBA")
    is_opaque = image.getchannel("A").getextrema()[0] == 255
    return f'href="{jpeg_uri(image, 88)}"' if is_opaque else png[0]
