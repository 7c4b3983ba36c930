"""The dataset: where it came from, what the names gave, and the paper's Table 2."""

from pathlib import Path

import pandas as pd

from zice.report.page import Block, Section
from zice.report.pictures import example_crops, hierarchy_piece
from zice.report.published import published
from zice.report.results import Results
from zice.report.table import Table
from zice.taxonomy.backbone import Backbone

OUTCOMES = {
    "accepted": "the accepted name of a species",
    "synonym": "an older name of one species",
    "higher": "names only a genus or a group above it",
    "ambiguous": "could mean more than one species",
    "unmatched": "not in the backbone, exactly as it is spelt",
}
MOST_LISTED = 15


def dataset_section(results: Results) -> Section:
    catalogued = results.table("dataset/illustrations")
    outcomes = catalogued["outcome"].value_counts().reindex(list(OUTCOMES), fill_value=0)
    problems = catalogued["problem"].str.replace(
        "a copy of .*", "a copy or reprint of another", regex=True
    )
    blocks: list[Block] = [
        Table("sources", "What the models had to learn from.", sources(results)),
        Table(
            "matching",
            "What each illustration's name turned out to be.",
            pd.DataFrame({"Illustrations": outcomes, "Meaning": OUTCOMES}).rename_axis("Outcome"),
        ),
    ]
    if problems.notna().any():
        counts = (
            problems.value_counts()
            .head(MOST_LISTED)
            .rename_axis("Reason")
            .to_frame("Illustrations")
        )
        blocks.append(
            Table(
                "not-used",
                "Illustrations that are not used. dataset/illustrations.parquet has each one's"
                " reason.",
                counts,
            )
        )
    missed = catalogued[catalogued["outcome"].isin(["unmatched", "ambiguous"])].dropna(
        subset="notes"
    )
    if len(missed):
        names = (
            missed.value_counts(["name", "notes"]).head(MOST_LISTED).rename_axis(["Name", "Note"])
        )
        caption = (
            "The commonest names that a table of corrections could settle. Suggestions are never"
            " applied."
        )
        blocks.append(Table("to-correct", caption, names.to_frame("Illustrations")))
    if len(twice := catalogued.dropna(subset="other_names").head(MOST_LISTED)):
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


def sources(results: Results) -> pd.DataFrame:
    config, total = results.config, statistics(results).loc["Total"]
    states = {
        "Illustrations": f"{total['Plates']:,} of {total['Species']:,} species",
        "Taxonomy": Backbone(results.folder / "taxonomy/backbone.parquet").version,
        "Text": f"covers {total['Text']:,} species",
        "Photographs": (
            f"{len(results.table('dataset/photographs')):,}, which cover {total['Photographs']:,}"
            " species"
        ),
    } | {source.capitalize(): "switched off" for source in config.sources_off}
    papers = {
        "Illustrations": "14,502 of 7,973 species",
        "Taxonomy": "GBIF backbone of June 2018",
        "Text": "covers 3,040 species",
        "Photographs": "iNaturalist 2018, which covers 547 species",
        "Encoder of `paper`": "Inception V3, trained on iNaturalist 2018",
    }
    for model in ("paper", "best"):
        states[f"Encoder of `{model}`"] = _model_name(
            config.encoders[config.models[model].encoder].model
        )
    return pd.DataFrame({"This run": states, "The paper": papers}).fillna("").rename_axis("Source")


def _model_name(model: str) -> str:
    return Path(model).name if Path(model).is_absolute() else model


def statistics(results: Results) -> pd.DataFrame:
    classes = results.dataset.classes
    trains = classes["split"] == "train"
    columns = {
        "Species": 1,
        "Plates": classes["plates"],
        "Train species": trains,
        "Train plates": classes["plates"] * trains,
        "Validation": classes["split"] == "validation",
        "Test": classes["split"] == "test",
        "Hierarchy": classes["phylum"].notna(),
        "Text": results.table("dataset/embeddings/text")["covered"],
        "Photographs": classes["photographs"] > 0,
    }
    table = pd.DataFrame(columns).groupby(classes["phylum"].fillna("Animalia")).sum()
    table = table.sort_values("Species", ascending=False)
    return pd.concat([table, table.sum().to_frame("Total").T]).rename_axis("Phylum")
