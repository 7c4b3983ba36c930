"""Task 1: how well the image features tell families apart (Table 3 and Figure 7)."""

import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

from zice.ranks import LEVELS
from zice.report.html.figure import Figure, new_plot, scatter_by
from zice.report.html.page import Block, Section
from zice.report.html.table import Table
from zice.report.published import published
from zice.report.results import Results


def supervised_section(results: Results) -> Section:
    plates, title = results.table("families"), "Task 1: image features"
    if plates.empty:
        return Section(title, ["Too few families have five plates of species without photographs."])
    tested = plates.dropna(subset="predicted")
    truth, predicted = tested["family"], tested["predicted"]
    families = sorted(set(truth))
    columns = ["Precision", "Recall", "F1", "Test plates"]
    scores = precision_recall_fscore_support(truth, predicted, labels=families, zero_division=0)
    table = pd.DataFrame(dict(zip(columns, scores, strict=True)), families)
    for kind in ("micro", "macro", "weighted"):
        means = precision_recall_fscore_support(truth, predicted, average=kind, zero_division=0)
        table.loc[f"{kind} average"] = [*means[:3], len(tested)]
    table[columns[:3]] *= 100
    caption = (
        f"Table 3. A support vector machine on the features of `paper`, for the {len(families)} "
        "largest families (species without photographs; stratified 80/20), in %."
    )
    table, quoted = table.rename_axis("Family"), published("table3")
    blocks: list[Block] = [Table("table3", caption, table, quoted=quoted, decimals=0)]
    for rank in LEVELS[: LEVELS.index("genus")]:
        canvas, axes = new_plot(6.5, 3.4)
        scatter_by(axes, plates, plates[rank].fillna(f"no {rank}"))
        caption = f"Figure 7. t-SNE of those plates' features, by {rank}."
        blocks.append(Figure(f"figure7-{rank}", caption, canvas))
    return Section(title, blocks)
