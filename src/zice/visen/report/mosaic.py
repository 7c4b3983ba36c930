"""The VisEn paper's Figure 3: images laid out by the t-SNE of their features."""

import numpy as np
from PIL import Image, ImageOps
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.manifold import TSNE

from zice.arrays import Floats, Ints, unit_rows
from zice.images.reading import read_image
from zice.report.html.figure import Figure, new_plot

MOST_TILES = 384
TILE = 40
ASPECT = 1.5


def mosaic(name: str, caption: str, features: Floats, paths: list[str]) -> Figure:
    columns = int(np.ceil((len(paths) * ASPECT) ** 0.5))
    rows = -(-len(paths) // columns)
    tsne = TSNE(perplexity=min(30, (len(paths) - 1) / 3), random_state=0)
    points = tsne.fit_transform(unit_rows(features.astype(np.float32)))
    sheet = Image.new("RGB", (columns * TILE, rows * TILE), "white")
    for path, (column, row) in zip(paths, grid_places(points, columns, rows), strict=True):
        tile = ImageOps.fit(read_image(path, 3 * TILE), (TILE, TILE))
        sheet.paste(tile, (column * TILE, row * TILE))
    canvas, axes = new_plot(9.6, 9.6 * rows / columns)
    axes.imshow(sheet, interpolation="none")
    axes.set_axis_off()
    return Figure(name, caption, canvas)


def grid_places(points: Floats, columns: int, rows: int) -> Ints:
    """(points, 2): a cell for each, so that none is hidden and all move as little as possible."""
    cells = np.indices((columns, rows)).reshape(2, -1).T
    spread = rankdata(points, axis=0) / len(points) * (columns, rows) - 0.5
    return cells[linear_sum_assignment(cdist(spread, cells, "sqeuclidean"))[1]]
