"""The dataset: where it came from, what the names gave, and the paper's Table 2."""

import pandas as pd

from zice.dataset.selection import problem_counts
from zice.report.html.page import Block, Section
from zice.report.html.table import Table
from zice.report.pictures import example_crops, hierarchy_piece
from zice.report.published import published
from zice.report.results import Results
from zice.report.summary import inputs_table, statistics

OUTCOMES = {
    "accepted": "the accepted name of a species",
    "synonym": "an older name of one species",
    "higher": "names only a genus or a group above it",
    "inferred": "an old name, resolved with its picture; for the saved model only",
    "ambiguous": "could mean more than one species",
    "unmatched": "not in the backbone, exactly as it is spelt",
}
MAX_LISTED = 15


def dataset_section(results: Results) -> Section:
    catalogued = results.table("illustrations")
    outcomes = catalogued["outcome"].value_counts().reindex(list(OUTCOMES), fill_value=0)
    problems = problem_counts(catalogued).head(MAX_LISTED).rename_axis("Reason")
    blocks: list[Block] = [
        Table("sources", "What the models had to learn from.", inputs_table(results)),
        Table(
            "matching",
            "What each illustration's name turned out to be.",
            pd.DataFrame({"Illustrations": outcomes, "Meaning": OUTCOMES}).rename_axis("Outcome"),
        ),
    ]
    if len(problems):
        caption = (
            "Illustrations that are not used. dataset/illustrations.parquet has each one's reason."
        )
        blocks.append(Table("not-used", caption, problems.to_frame("Illustrations")))
    if len(twice := catalogued.dropna(subset="other_names").head(MAX_LISTED)):
        listed = twice.set_index("file")[["name", "other_names"]].set_axis(
            ["Name", "Also named"], axis=1
        )
        caption = f"One image under two names ({catalogued['other_names'].count()} files in all)."
        blocks.append(Table("two-names", caption, listed.rename_axis("File")))
    caption = (
        "Table 2. Species and plates by phylum, their split, and the species that each embedding "
        "covers. Validation and test species have one plate each."
    )
    blocks.append(Table("table2", caption, statistics(results), quoted=published("table2")))
    return Section("The dataset", [*blocks, example_crops(results), hierarchy_piece(results)])
