"""An independent collection beside the prototypes: the paper's Figure 9."""

from itertools import cycle

import pandas as pd

from zice.report.html.figure import COLOURS, Figure, new_plot
from zice.report.html.page import Block, Section
from zice.report.html.table import Table
from zice.report.html.text import literal
from zice.report.results import Results, headed

MODELS = ["paper", "best"]


def verification_section(results: Results) -> Section:
    shift, source = results.table("shift"), results.config.verification.source
    blocks: list[Block] = [_prototype_map(results.table("prototype_map"))]
    if shift.empty:
        blocks.append(
            "There is no **verification set**: plates from elsewhere that are only tested. Set"
            " `verification.path` or `verification.source` to see how the models fare on one."
        )
        return Section("Another collection", blocks)

    count = shift.groupby("model").size().iloc[0]
    origin = (
        f"of the book {literal(source)}, scored by models that saw none of it"
        if source
        else "of another collection"
    )
    separations = shift.groupby("model")["separation"].first()
    blocks.insert(
        0,
        f"The **verification set** is {count:,} plates {origin}. A classifier tells them from this "
        f"collection's test plates with an AUROC of {separations['paper']:.1f}% in the space of "
        f"`paper` and {separations['best']:.1f}% in that of `best`. An **AUROC** of 50% means that "
        "the two sets look alike, and one of 100% that they never do. Other animals raise it just "
        "as another style does.",
    )
    groups = shift["class"].fillna(shift["phylum"]).fillna("Animalia")
    shares = pd.crosstab(groups, shift["model"], normalize="columns")[MODELS] * 100
    named = shift[shift["model"] == "paper"]
    truth = named["true_class"].fillna(named["true_phylum"]).value_counts(normalize=True) * 100
    if len(truth):
        shares = shares.join(truth.rename("By its own names"), how="outer").fillna(0)
    caption = (
        "Where the verification set's first guesses fall, in %, with all species as candidates."
    )
    shares = shares.sort_values("paper", ascending=False).rename_axis("Class or phylum")
    blocks.append(Table("verification-guesses", caption, shares, max_rows=12))
    scored, _ = results.by_model("verification")
    if len(scored):
        caption = "Accuracy in % on the verification set. A species that is no candidate is a miss."
        blocks.append(Table("verification", caption, headed(scored, MODELS)))
    return Section("Another collection", blocks)


def _prototype_map(points: pd.DataFrame) -> Figure:
    canvas, axes = new_plot(8, 5)
    phyla = points["phylum"].where(
        points["phylum"].isin(points["phylum"].value_counts().index[:5]), "other phyla"
    )
    own = points["kind"] != "verification"
    for phylum, colour in zip(phyla[own].value_counts().index, cycle(COLOURS)):
        prototypes, plates = (
            points[(phyla == phylum) & (points["kind"] == kind)] for kind in ("prototype", "plate")
        )
        axes.scatter(prototypes["x"], prototypes["y"], 12, colour, label=phylum, linewidths=0)
        axes.scatter(
            plates["x"], plates["y"], 14, "none", marker="^", edgecolors=colour, linewidths=0.6
        )
    if not own.all():
        x, y = points["x"][~own], points["y"][~own]
        axes.scatter(x, y, s=14, c="black", marker="x", label="verification set", linewidths=0.7)
    axes.set_axis_off()
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), markerscale=1.6)
    caption = "t-SNE of some prototypes (dots) and plates (triangles) in the space of `paper`."
    return Figure("figure9", caption, canvas, points, in_paper="Figure 9")
