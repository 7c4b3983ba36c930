"""The paper's figures that show plates or lineages: Figures 4, 6 and 8."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from scipy.special import softmax

from zice.images.reading import read_image
from zice.images.views import Crop, crop_frame, cut
from zice.models.base import dot_scores
from zice.ranks import LEVELS
from zice.report.cards import credit_line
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
    caption = "Training plates, cropped to their centre as `paper` sees them."
    data = plates[["species", "file", "credit", "licence"]]
    return Figure("figure4", caption, canvas, data, in_paper="Figure 4", notes=credit_line(plates))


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
            place = level + 0.05, heights[row] + 0.12
            axes.text(*place, label, size=8, weight=weight, style=_style(rank))
        parents = heights
    axes.set_xlim(-0.05, 7)
    axes.set_axis_off()
    caption = "A piece of the hierarchy, with each species' plates. Training species are bold."
    data = piece[[*LEVELS, "plates", "split"]]
    return Figure("figure6", caption, canvas, data, in_paper="Figure 6")


def shortlists(results: Results, model: str, name: str, in_paper: str = "") -> Figure:
    """The first test plate, in an arbitrary order, at each of four depths of error."""
    dataset, fit = results.dataset, next(load_fits(results.fits[model]))
    test = dataset.plates.query("split == 'test'")
    hits = results.seed_hits(model).loc[fit.run.seed].reset_index()
    cases = ("top1 == 1", "top1 == 0 and top5 == 1", "top5 == 0 and order == 1", "order == 0")
    chosen = pd.concat(hits.query(case).sort_values("digest").head(1) for case in cases)
    plates = test.set_index("digest", drop=False).loc[chosen["digest"].unique()]
    plates = plates if len(plates) else test.head(1)
    candidates = dataset.classes.iloc[test["label"]]
    shares = softmax(dot_scores(fit.prototypes[test["label"]])(fit.of(plates)), axis=1)

    canvas = Canvas((9, 1.6 * len(plates)), layout="constrained")
    grid = canvas.subplots(len(plates), 2, width_ratios=[1, 4.6], squeeze=False)
    shown = []
    for (picture, text), (_, plate), probabilities in zip(
        grid, plates.iterrows(), shares, strict=True
    ):
        picture.imshow(read_image(results.paths[plate["digest"]], 260), interpolation="none")
        picture.set_axis_off()
        top = np.argsort(-probabilities, kind="stable")[:5]
        _lineage_rows(text, plate, candidates.iloc[top], probabilities[top])
        guesses = candidates.iloc[top][list(LEVELS)].assign(probability=probabilities[top])
        shown.append(guesses.assign(file=plate["file"], true_species=plate["species"]))
    caption = (
        f"Test plates with the top five of `{model}`, from a right answer to a wrong one."
        " The first row is the true lineage, and taxa that agree with it are bold."
    )
    data, notes = pd.concat(shown), credit_line(plates)
    return Figure(name, caption, canvas, data, in_paper=in_paper, notes=notes)


def _style(rank: str) -> str:
    return "italic" if rank in {"genus", "species"} else "normal"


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
            axes.text(place, -line, taxon, size=7, color=colour, weight=weight, style=_style(rank))
    axes.axhline(-0.3, color="#999999", lw=0.6)
    axes.set(xlim=(0, 1), ylim=(-5.5, 0.9))
    axes.set_axis_off()
