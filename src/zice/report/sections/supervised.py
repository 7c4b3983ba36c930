"""Task 1: how well the image features tell families apart (Table 3 and Figure 7)."""

import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

from zice.ranks import LEVELS
from zice.report.html.figure import Figure, new_plot, scatter_by
from zice.report.html.page import Block, Section
from zice.report.html.table import Table
from zice.report.published import published
from zice.report.results import Results

INTRO = (
    "The paper has five tasks. The first checks that the features tell families apart at all, with "
    "an ordinary classifier that has seen each family."
)
NOTES = (
    "Precision is the share of a family's predictions that are right, recall the share of its "
    "plates that are found, and F1 their harmonic mean. The micro average counts each plate once "
    "and the macro average each family; the weighted one weighs families by their plates."
)


def supervised_section(results: Results) -> Section:
    plates, title = results.table("families"), "Task 1: image features"
    if plates.empty:
        return Section(title, ["Too few families have five plates of species without photographs."])
    tested = plates.dropna(subset="predicted")
    truth, predicted = tested["family"], tested["predicted"]
    families = sorted(set(truth))
    columns = ["Precision", "Recall", "F1", "Test plates"]
    scores = precision_recall_fscore_support(
        truth, predicted, labels=families, average=None, zero_division=0
    )
    table = pd.DataFrame(dict(zip(columns, scores, strict=True)), families)
    for kind in ("micro", "macro", "weighted"):
        means = precision_recall_fscore_support(truth, predicted, average=kind, zero_division=0)
        table.loc[f"{kind} average"] = [*means[:3], len(tested)]
    table[columns[:3]] *= 100
    caption = (
        f"A support vector machine on the features of `paper`, for the {len(families)} largest "
        "families (species without photographs), in %. It learns from four fifths of their plates."
    )
    table, quoted = table.rename_axis("Family"), published("table3")
    blocks: list[Block] = [
        INTRO,
        Table("table3", caption, table, quoted=quoted, decimals=0, in_paper="Table 3", notes=NOTES),
        "A **t-SNE** map puts plates with like features close together. Its axes mean nothing.",
    ]
    for rank in LEVELS[: LEVELS.index("genus")]:
        if plates[rank].nunique(dropna=False) == 1:
            continue
        canvas, axes = new_plot(6.5, 3.4)
        scatter_by(axes, plates, plates[rank].fillna(f"no {rank}"))
        caption = f"t-SNE of those plates' features, by {rank}."
        data = plates[["species", rank, "x", "y"]]
        blocks.append(Figure(f"figure7-{rank}", caption, canvas, data, in_paper="Figure 7"))
    return Section(title, blocks)
