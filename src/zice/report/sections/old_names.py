"""Out-of-date names: how many were recovered, how reliably, and which to check first."""

import textwrap

import pandas as pd
from matplotlib.figure import Figure as Canvas

from zice.images.reading import read_image
from zice.images.views import pad_square
from zice.labelling.old_names.checklist import counts
from zice.report.html.figure import Figure
from zice.report.html.page import Block, Section
from zice.report.html.table import Table
from zice.report.pictures import credit_line
from zice.report.results import Results
from zice.storage.tables import read_table

SUBSETS = {"all": "Synonyms, hidden from the backbone", "printed_names": "Other printed names"}
METRICS = {
    "coverage": "Resolved to species",
    "precision": "Of those, right",
    "top3": "Right species in the first three",
    "higher_coverage": "Only to genus or family",
    "higher_precision": "Of these, right",
}
SHOWN, ACROSS = 18, 6


def old_names_section(results: Results) -> Section:
    plates, listed = results.table("illustrations"), read_table(results.files["to_check"], ["name"])
    blocks: list[Block] = [
        f"{counts(plates)} Recovered plates train the saved model only, and enter no other figure "
        "of this report."
    ]
    measured = results.table("metrics").query("setting == 'old_names'")
    if len(measured):
        table = measured.pivot(index="subset", columns="metric", values="value")
        table = table.reindex(columns=list(METRICS)).rename(index=SUBSETS, columns=METRICS)
        caption = "Old names whose meaning is known, each resolved without its own plate, in %."
        blocks.append(Table("old-names", caption, table.rename_axis(index="Names", columns=None)))
    if len(listed):
        blocks.append(_first_to_check(results, plates, listed))
    return Section("Old names", blocks)


def _first_to_check(results: Results, plates: pd.DataFrame, listed: pd.DataFrame) -> Figure:
    rows = listed.head(SHOWN).fillna("")
    readable = plates.dropna(subset="digest").drop_duplicates("file")
    shown = readable.set_index("file").loc[rows["example"]]
    height = -(-len(rows) // ACROSS)
    canvas = Canvas((10, 2.3 * height), layout="constrained")
    for number, (row, digest) in enumerate(zip(rows.itertuples(), shown["digest"], strict=True), 1):
        axes = canvas.add_subplot(height, ACROSS, number)
        # Square, so that a tall plate does not push its suggestions into the next row.
        axes.imshow(pad_square(read_image(results.paths[digest], 200)), interpolation="none")
        axes.set_title(textwrap.shorten(row.name, 32), style="italic", size=7.5)
        options = row.suggestions.replace("; ", "\n") or row.correction or "no suggestion"
        axes.text(0.5, -0.03, options, size=6.5, ha="center", va="top", transform=axes.transAxes)
        axes.set_axis_off()
    caption = (
        f"The first of {len(listed):,} rows of names_to_check.csv, with the printed name above "
        f"each plate and the suggestions below. {credit_line(shown)}"
    )
    return Figure("names-to-check", caption, canvas)
