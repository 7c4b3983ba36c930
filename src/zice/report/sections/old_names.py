"""How reliably out-of-date names are recovered."""

from zice.report.html.page import Block, Section
from zice.report.html.table import Table
from zice.report.results import Results

SUBSETS = {"all": "Synonyms, hidden from the backbone", "printed_names": "Other printed names"}
METRICS = {
    "coverage": "Resolved to species",
    "precision": "Of those, right",
    "top3": "Right species in the first three",
    "higher_coverage": "Only to genus or family",
    "higher_precision": "Of these, right",
}


def old_names_section(results: Results) -> Section:
    blocks: list[Block] = [
        "Recovered plates train the model to label with, and enter no figure of the study. To "
        "measure the recovery, ZICE is given old names whose meaning is known."
    ]
    measured = results.table("metrics").query("setting == 'old_names'")
    if len(measured):
        table = measured.pivot(index="subset", columns="metric", values="value")
        table = table.reindex(columns=list(METRICS)).rename(index=SUBSETS, columns=METRICS)
        caption = "Old names whose meaning is known, each resolved without its own plate, in %."
        blocks.append(Table("old-names", caption, table.rename_axis(index="Names", columns=None)))
    else:
        blocks.append("This collection has too few of them.")
    return Section("Old names", blocks)
