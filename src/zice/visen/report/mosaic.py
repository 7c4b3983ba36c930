"""The VisEn paper's Figure 3: images laid out by the t-SNE of their features."""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageOps
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from zice.arrays import Floats, Ints, unit_rows
from zice.images.reading import read_image
from zice.report.html.figure import Figure, new_plot
from zice.report.html.page import Block
from zice.storage.artifacts import load_rows
from zice.study.maps import tsne

MAX_TILES = 384
TILE = 40
ASPECT = 1.5


def mosaics(images: pd.DataFrame, features: dict[str, Path]) -> list[Block]:
    """A figure for each kind of features, of the same images of unseen classes."""
    unseen = images.query("role == 'test_unseen'")
    shown = unseen.sample(min(len(unseen), MAX_TILES), random_state=0)
    maps = (_mosaic(name, load_rows(path, shown["file"]), shown) for name, path in features.items())
    return ["A **t-SNE** map puts images with like features close together.", *maps]


def _mosaic(name: str, features: Floats, images: pd.DataFrame) -> Figure:
    paths = images["path"]
    columns = int(np.ceil((len(paths) * ASPECT) ** 0.5))
    rows = -(-len(paths) // columns)
    points = tsne(unit_rows(features.astype(np.float32)), perplexity=30, iterations=1000)
    sheet = Image.new("RGB", (columns * TILE, rows * TILE), "white")
    places = grid_places(points, columns, rows)
    for path, (column, row) in zip(paths, places, strict=True):
        tile = ImageOps.fit(read_image(path, 3 * TILE), (TILE, TILE))
        sheet.paste(tile, (column * TILE, row * TILE))
    canvas, axes = new_plot(9.6, 9.6 * rows / columns)
    axes.imshow(sheet, interpolation="none")
    axes.set_axis_off()
    caption = (
        f"{len(paths)} images of unseen classes, placed by the t-SNE of their {name} "
        "features and moved to the nearest free cell."
    )
    data = images[["file", "class"]].assign(column=places[:, 0], row=places[:, 1])
    return Figure(f"figure3_{name}", caption, canvas, data, in_paper="Figure 3")


def grid_places(points: Floats, columns: int, rows: int) -> Ints:
    """(points, 2): a cell for each, so that none is hidden and all move as little as possible."""
    cells = np.indices((columns, rows)).reshape(2, -1).T
    spread = rankdata(points, axis=0) / len(points) * (columns, rows) - 0.5
    return cells[linear_sum_assignment(cdist(spread, cells, "sqeuclidean"))[1]]
