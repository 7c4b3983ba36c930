"""How deep the safe answers of `best` go in the study, and how often they are right."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure as Canvas

from zice.ranks import LEVELS
from zice.report.html.figure import MARKERS, Figure
from zice.report.html.page import Block
from zice.report.html.table import Table
from zice.report.html.text import literal
from zice.report.results import Results

DEPTH = {
    "final_share": "Answer ends here",
    "final_precision": "Of those, right",
    "coverage": "Ends here or finer",
    "precision": "Of these, right at this rank",
}
NOTES = (
    "The first column adds up to 100, and the third is its running total. Where a lineage lacks a "
    "rank, as a fish lacks a class, a finer answer counts as reaching it."
)


def safe_answer_blocks(results: Results) -> Iterator[Block]:
    config = results.config
    caption = (
        f"Safe answers of `best`, asked to be right {config.labelling.reliability:.0%} of the "
        f"time, for test plates with all species as candidates. In %, {results.all_splits}."
    )
    safe = results.by_model("safe")[0].loc["best"]
    yield Table("safe-answers", caption, by_rank(safe), notes=NOTES)
    yield _reliability(results)
    if "best" in (book := results.by_model("safe_verification")[0]).index:
        caption = (
            f"Safe answers for the book {literal(str(config.verification.source))}, by a fit of "
            "`best` that saw none of it. In %, on the first split."
        )
        yield Table("safe-answers-verification", caption, by_rank(book.loc["best"]), notes=NOTES)


def by_rank(safe: pd.Series) -> pd.DataFrame:
    ranks = LEVELS[::-1]
    columns = {
        title: [safe.get(f"{rank}_{name}") for rank in ranks] for name, title in DEPTH.items()
    }
    table = pd.DataFrame(columns, pd.Index(ranks, name="Rank"), dtype=float)
    table.loc["no safe answer", DEPTH["final_share"]] = 100 - safe[f"{LEVELS[0]}_coverage"]
    return table


def _reliability(results: Results) -> Figure:
    curve = results.by_subset("best", "safe", "reliability:")
    curve = curve.set_axis(curve.index.astype(float) * 100).sort_index()
    canvas = Canvas((8, 3.2), layout="constrained")
    coverage, precision = canvas.subplots(1, 2)
    for rank, marker in zip(LEVELS, MARKERS, strict=False):
        for axes, metric in ((coverage, "coverage"), (precision, "final_precision")):
            axes.plot(
                curve.reindex(columns=[f"{rank}_{metric}"]), marker=marker, markersize=4, label=rank
            )
    precision.plot(curve.index, curve.index, "--", color="#888888", label="as asked")
    asked = "Asked to be right (%)"
    coverage.set(xlabel=asked, ylabel="Plates given the rank or finer (%)")
    precision.set(xlabel=asked, ylabel="Right, of answers that end there (%)")
    precision.legend(loc="upper left", bbox_to_anchor=(1, 1))
    caption = f"Surer answers are coarser: the safe answers of `best`, {results.all_splits}."
    return Figure("reliability", caption, canvas, curve.rename_axis("reliability").reset_index())
