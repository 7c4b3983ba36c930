"""What a dataset holds and what made it, for both the report and the datasheet."""

import platform
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from zice.report.results import Results
from zice.taxonomy.backbone import Backbone
from zice.version import __version__

LIBRARIES = (
    *("snakemake", "torch", "timm", "numpy", "scipy", "pandas", "scikit-learn", "gensim"),
    *("pyvips", "tifffile", "imagecodecs"),
)


def versions() -> str:
    libraries = (f"{name} {version(name)}" for name in LIBRARIES)
    return ", ".join([f"zice {__version__}", f"python {platform.python_version()}", *libraries])


def inputs_table(results: Results) -> pd.DataFrame:
    config, total = results.config, statistics(results).loc["Total"]
    photographs = len(results.table("photographs"))
    states = {
        "Illustrations": f"{total['Plates']:,} of {total['Species']:,} species",
        "Taxonomy": Backbone(results.files["backbone"]).version,
        "Text": f"covers {total['Text']:,} species",
        "Photographs": f"{photographs:,}, which cover {total['Photographs']:,} species",
    } | {name.capitalize(): "switched off" for name in config.embeddings_off}
    papers = {
        "Illustrations": "14,502 of 7,973 species",
        "Taxonomy": "GBIF backbone of June 2018",
        "Text": "covers 3,040 species",
        "Photographs": "iNaturalist 2018, which covers 547 species",
        "Encoder of paper": "Inception V3, trained on iNaturalist 2018",
    }
    for model in ("paper", "best"):
        name = config.encoders[config.models[model].encoder].model
        states[f"Encoder of {model}"] = Path(name).name if Path(name).is_absolute() else name
    return pd.DataFrame({"This run": states, "The paper": papers}).fillna("").rename_axis("Input")


def statistics(results: Results) -> pd.DataFrame:
    """Plates that are named above the species count too: they train, and are in use."""
    classes, plates = results.dataset.classes, results.dataset.plates
    trains = classes["split"] == "train"
    coarse = plates["phylum"][plates["species"].isna()].fillna("Animalia").value_counts()
    columns = {
        "Species": 1,
        "Plates": classes["plates"],
        "Train species": trains,
        "Train plates": classes["plates"] * trains,
        "Validation": classes["split"] == "validation",
        "Test": classes["split"] == "test",
        "Hierarchy": classes["phylum"].notna(),
        "Text": results.table("text")["covered"],
        "Photographs": classes["photographs"] > 0,
    }
    table = pd.DataFrame(columns).groupby(classes["phylum"].fillna("Animalia")).sum()
    table = table.reindex(table.index.union(coarse.index), fill_value=0)
    table.loc[coarse.index, ["Plates", "Train plates"]] += coarse.to_numpy()[:, None]
    table = table.sort_values("Species", ascending=False, kind="stable")
    return pd.concat([table, table.sum().to_frame("Total").T]).rename_axis("Phylum")
