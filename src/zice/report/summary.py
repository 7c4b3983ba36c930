"""What a dataset holds and what made it, for both the report and the datasheet."""

import platform
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from zice.report.results import Results
from zice.taxonomy.backbone import Backbone
from zice.version import __version__

LIBRARIES = (
    "snakemake",
    "torch",
    "timm",
    "numpy",
    "scipy",
    "pandas",
    "scikit-learn",
    "gensim",
    "pyvips",
)


def versions() -> dict[str, str]:
    return {"zice": __version__, "python": platform.python_version()} | {
        name: version(name) for name in LIBRARIES
    }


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
    } | {source.capitalize(): "switched off" for source in config.embeddings_off}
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
