"""The paper's figures that show plates or lineages: Figures 4, 6 and 8."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from scipy.special import softmax

from zice.images.reading import read_image
from zice.images.views import Crop, crop_frame, cut
from zice.models.base import dot_scores
from zice.ranks import LEVELS
from zice.report.html.figure import COLOURS, Figure, new_plot
from zice.report.results import Results
from zice.study.runs import load_fits

RIGHT, WRONG = COLOURS[0], "#555555"


def example_crops(results: Results) -> Figure:
    train = results.dataset.plates.query("split == 'train' and label >= 0").sort_values("digest")
    orders = train.drop_duplicates(["phylum", "class", "order"])
    plates = orders.groupby("class", dropna=False).head(2).head(12)
    crops = results.table("crops").drop_duplicates("digest").set_index("digest")
    canvas = Canvas((8.4, 1.65 * -(-len(plates) // 6)), layout="constrained")
    for number, plate in enumerate(plates.itertuples(), 1):
        axes = canvas.add_subplot(-(-len(plates) // 6), 6, number)
        frame = crop_frame(read_image(results.paths[plate.digest]))
        axes.imshow(cut(frame, Crop(*crops.loc[plate.digest])), interpolation="none")
        axes.set_title(plate.species.replace(" ", "\n"), style="italic", size=8)
        axes.set_axis_off()
    return Figure(
        "figure4", f"Figure 4. Centre crops of training plates. {credit_line(plates)}", canvas
    )


def hierarchy_piece(results: Results) -> Figure:
    classes = results.dataset.classes.sort_values("plates", ascending=False, kind="stable")
    piece = classes[classes["phylum"].isin(classes["phylum"].value_counts().index[:3])]
    piece = piece[
        piece["family"].isin(piece.drop_duplicates("family").groupby("phylum").head(2)["family"])
    ]
    families = piece.groupby("family")
    piece = pd.concat([families.head(2), families.tail(1)]).drop_duplicates("species")
    piece = piece.fillna(dict.fromkeys(LEVELS, "")).sort_values(list(LEVELS))
    piece["y"] = -np.arange(len(piece))

    canvas, axes = new_plot(8.4, 0.5 + 0.24 * len(piece))
    parents = pd.Series(piece["y"].mean(), piece.index)
    for level, rank in enumerate(LEVELS):
        heights = piece.groupby(list(LEVELS[: level + 1]))["y"].transform("mean")
        for row, taxon in piece.drop_duplicates(list(LEVELS[: level + 1])).iterrows():
            y = [parents[row], heights[row], heights[row]]
            axes.plot([level, level, level + 1], y, color="#999999", lw=0.7)
            label = f"{taxon[rank]} ({taxon['plates']})" if rank == "species" else taxon[rank]
            weight = "bold" if rank == "species" and taxon["split"] == "train" else "normal"
            style = "italic" if rank in {"genus", "species"} else "normal"
            axes.text(level + 0.05, heights[row] + 0.12, label, size=8, weight=weight, style=style)
        parents = heights
    axes.set_xlim(-0.05, 7)
    axes.set_axis_off()
    caption = (
        "Figure 6. A piece of the hierarchy. Training species are bold, with their number of"
        " plates."
    )
    return Figure("figure6", caption, canvas)


def shortlists(results: Results, model: str, name: str, title: str) -> Figure:
    """The first test plate, in an arbitrary order, at each of four depths of error."""
    dataset, fit = results.dataset, next(load_fits(results.fits[model]))
    test = dataset.plates.query("split == 'test'")
    hits = pd.read_parquet(results.predictions[model])
    hits = hits.query("setting == 'zsl'").drop_duplicates("digest")
    hits = hits[hits["digest"].isin(test["digest"])]
    cases = ("top1 == 1", "top1 == 0 and top5 == 1", "top5 == 0 and order == 1", "order == 0")
    chosen = pd.concat(hits.query(case).sort_values("digest").head(1) for case in cases)
    plates = test.set_index("digest", drop=False).loc[chosen["digest"].unique()]
    plates = plates if len(plates) else test.head(1)
    candidates = dataset.classes.iloc[test["label"]]
    shares = softmax(dot_scores(fit.prototypes[test["label"]])(fit.of(plates)), axis=1)

    canvas = Canvas((9, 1.6 * len(plates)), layout="constrained")
    grid = canvas.subplots(len(plates), 2, width_ratios=[1, 4.6], squeeze=False)
    for (picture, text), (_, plate), probabilities in zip(
        grid, plates.iterrows(), shares, strict=True
    ):
        picture.imshow(read_image(results.paths[plate["digest"]], 260), interpolation="none")
        picture.set_axis_off()
        top = np.argsort(-probabilities, kind="stable")[:5]
        _lineage_rows(text, plate, candidates.iloc[top], probabilities[top])
    caption = (
        f"{title} Test plates with the top five of `{model}`, from a right answer to a wrong one."
        " The first row is the true lineage, and taxa that agree with it are bold."
        f" {credit_line(plates)}"
    )
    return Figure(name, caption, canvas)


def _lineage_rows(axes: Axes, truth: pd.Series, guesses: pd.DataFrame, shares: np.ndarray) -> None:
    rows = [
        ("True", truth),
        *zip((f"{share:.1%}" for share in shares), (g for _, g in guesses.iterrows()), strict=True),
    ]
    for line, (label, lineage) in enumerate(rows):
        axes.text(0.05, -line, label, size=7.5, ha="right")
        for place, rank in zip((0.07, 0.19, 0.32, 0.47, 0.63, 0.76), LEVELS, strict=True):
            right = lineage[rank] == truth[rank]
            taxon = "-" if pd.isna(lineage[rank]) else lineage[rank]
            colour = "black" if line == 0 else RIGHT if right else WRONG
            weight = "bold" if right and line else "normal"
            axes.text(place, -line, taxon, size=7, color=colour, weight=weight)
    axes.axhline(-0.3, color="#999999", lw=0.6)
    axes.set(xlim=(0, 1), ylim=(-5.5, 0.9))
    axes.set_axis_off()


def credit_line(plates: pd.DataFrame) -> str:
    lines = (plates["credit"] + (" (" + plates["licence"] + ")").fillna("")).dropna().unique()
    return (
        f"Images: {'; '.join(textwrap.shorten(line, 160) for line in lines)}." if len(lines) else ""
    )
