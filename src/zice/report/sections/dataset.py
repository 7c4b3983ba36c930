"""The dataset: where it came from, what the names gave, and the paper's Table 2."""

import pandas as pd

from zice.report.html.page import Block, Section
from zice.report.html.table import Table
from zice.report.html.text import counted
from zice.report.pictures import example_crops, hierarchy_piece
from zice.report.published import published
from zice.report.results import Results
from zice.report.summary import inputs_table, statistics

OUTCOMES = {
    "accepted": "the accepted name of a species",
    "synonym": "an older name of one species",
    "higher": "names only a genus or a group above it",
    "inferred": "an old name, recovered with its picture",
    "ambiguous": "could mean more than one species",
    "unmatched": "not in the backbone, exactly as it is spelt",
}
INTRO = (
    "Names are matched against the **backbone**, a list of scientific names with synonyms and "
    "lineages. A model sees a plate as the **features** that a pretrained network, its encoder, "
    "gives for it. It knows a species by its embeddings: numbers drawn from the hierarchy of taxa, "
    "from text about the species, or from photographs of it."
)


def dataset_section(results: Results) -> Section:
    blocks: list[Block] = [
        INTRO,
        Table("sources", "What the study's models had to learn from.", inputs_table(results)),
        _outcomes(results.table("illustrations")),
    ]
    notes = "Validation and test species have one plate each."
    if coarse := int(results.dataset.plates["species"].isna().sum()):
        notes += f" The training plates include {counted(coarse, 'plate')} named above the species."
    caption = (
        "Species and plates by phylum on the first split, and in the last three columns the "
        "species that each embedding covers."
    )
    table, quoted = statistics(results), published("table2")
    blocks.append(Table("table2", caption, table, quoted=quoted, notes=notes, in_paper="Table 2"))
    return Section("The dataset", [*blocks, example_crops(results), hierarchy_piece(results)])


def _outcomes(plates: pd.DataFrame) -> Table:
    fates = {
        "Plates": pd.Series(True, plates.index),
        "Used in the study": plates["split"].notna(),
        "Recovered": plates["split"].isna() & plates["problem"].isna(),
        "Left out": plates["problem"].notna(),
    }
    table = pd.DataFrame(fates).groupby(plates["outcome"]).sum()
    table = table.reindex(list(OUTCOMES), fill_value=0)
    table.loc["Total"] = table.sum()
    table["Meaning"] = [*OUTCOMES.values(), ""]
    return Table("matching", "What each plate's name turned out to be.", table.rename_axis("Name"))
