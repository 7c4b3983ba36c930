"""What an attribute set's report says besides the paper's tables."""

import json

import pandas as pd

from zice.config.encoders import Encoder
from zice.config.visen import Captioner
from zice.report.html.page import Block, Listing, Section
from zice.report.html.table import Table
from zice.report.html.text import literal
from zice.report.papers import BUSTREO
from zice.report.sections.provenance import settings_text
from zice.visen.report.tables import PaperTables

ROLES = {
    "train": "Training",
    "validation_seen": "Seen, for validation",
    "validation": "Unseen, for validation",
    "test_seen": "Seen, for the test",
    "test_unseen": "Unseen, for the test",
}
EXAMPLES = 3
ABOUT = (
    "ZICE names the species in historical zoological illustrations, even species that it has never "
    "seen drawn. That is **zero-shot** learning. This report tests its methods on a standard set "
    "of photographs, and repeats the VisEn study of "
    f"[{BUSTREO}](#section-references-and-files), called the paper below."
)
TERMS = (
    "Each **class**, or kind of animal, is described by **attributes**, such as a red crown. A "
    "**split** divides the classes into **seen** ones, to learn from, and **unseen** ones, to be "
    "named from their attributes alone. Settings are chosen on **validation** classes, and models "
    "are scored on **test** classes. **Top-1** is how often the first guess is right, in %, "
    "averaged over the classes. A model is named METHOD-FEATURES: its **features** are the numbers "
    "that a network gives for an image. **VisEn** features come from a **captioner**, a network "
    "that was trained to list an image's attributes. The model `best` averages the standardised "
    "scores of the models that lead on validation classes."
)
SPLITS = (
    "The **standard** split is the traditional one. The **proposed** split, of Xian et al., has no "
    "test class that is in ImageNet, on which many networks are pretrained. The **random** split "
    "is drawn by ZICE."
)
METHODS = (
    "**SynC** builds each class's classifier from shared ones. **SAE** maps features to attributes "
    "(its encoder) and back (its decoder). **CDL** aligns the two in a latent space. "
    "**ESZSL** is a linear regression. `docs/visen.md` describes them all, and "
    "[Settings](#section-settings) names the network behind each kind of features."
)


def partial_notice(images: pd.DataFrame) -> str:
    used = images[images["used"]]
    if len(used) == len(images):
        return ""
    return (
        f"This is a partial copy: {len(used):,} of {len(images):,} images, of "
        f"{used['class'].nunique()} of {images['class'].nunique()} classes. Fewer candidates make "
        "the task easier, so these figures cannot be compared with the quoted ones."
    )


def summary(metrics: pd.DataFrame, main_split: str, captioned: list[str]) -> Section:
    best = metrics.query("model == 'best' and subset != 'all' and metric == 'top1'")
    points = []
    for (split, chosen), rows in best.groupby(["subset", "chosen"], sort=False):
        top1, averaged = rows.set_index("setting")["value"], json.loads(str(chosen))["averaged"]
        points.append(
            f"On the {split} split, `best` gives {top1['zsl']:.1f}% on the unseen test classes and "
            f"{top1['validation']:.1f}% on validation. It averages {literal(', '.join(averaged))}."
        )
    blocks: list[Block] = [TERMS, SPLITS, points, METHODS]
    for setting, classes in (("zsl", "unseen test"), ("validation", "validation")):
        rows = metrics.query("setting == @setting and subset == 'all' and model != 'best'")
        values = rows.pivot_table("value", "features", "method", sort=False).rename_axis("Features")
        values["Mean"] = values.mean(axis=1)
        caption = (
            f"Top-1 in % of each method on each kind of features: {classes} classes, {main_split} "
            "split. The highest of each column is bold."
        )
        blocks.append(Table(f"{setting}_top1", caption, values, bold=values == values.max()))
    if captioned:
        blocks.append(
            f"VisEn features ({', '.join(captioned)}) are tuned with a captioner that never saw "
            "the validation classes, and tested with one that learnt all seen classes."
        )
    return Section("Results", blocks)


def data(images: pd.DataFrame, roles: pd.DataFrame) -> Section:
    groups = roles.merge(images).groupby(["split", "role"], sort=False)["class"]
    counts = groups.size().map("{:,}".format) + " of " + groups.nunique().astype("str") + " classes"
    values = counts.unstack().reindex(columns=list(ROLES)).rename(columns=ROLES)
    caption = "Images in each role. The final fit learns from the first three columns."
    return Section("Data", [Table("splits", caption, values.rename_axis("Split"))])


def generalised_blocks(metrics: pd.DataFrame) -> list[Block]:
    names = {"seen_unseen": "", "calibrated": ", calibrated"}
    rows = metrics[metrics["setting"].isin(names) & (metrics["subset"] == "proposed")]
    if rows.empty:
        return ["Only the proposed split keeps back images of seen classes, and there are none."]
    columns = rows["metric"].str.title() + rows["setting"].map(names)
    values = rows.assign(column=columns).pivot_table("value", "model", "column", sort=False)
    caption = (
        "Top-1 in % on the proposed split with all classes as candidates. The harmonic mean is "
        "high only if both figures are. Calibration takes a constant, chosen on validation, off "
        "the scores of seen classes."
    )
    values = values.sort_values("Harmonic, calibrated", ascending=False).rename_axis("Model")
    return [Table("generalised", caption, values, max_rows=15)]


def methods(tables: PaperTables) -> Section:
    compared = [tables.sync(), tables.sae(), tables.cdl(), tables.methods()]
    return Section("Zero-shot methods", list(filter(None, compared)))


def captions(generated: pd.DataFrame, tables: PaperTables) -> Section:
    supervision = tables.settings.supervision
    truth = (
        "an annotator marked it in that image"
        if supervision.level == "image"
        else f"its class's value is not from 0 to {supervision.threshold:g}"
    )
    unseen = generated.query("role == 'test_unseen'")
    shown = unseen.iloc[:: -(-len(unseen) // EXAMPLES)]
    rule = f"An attribute counts as present in an image if {truth}. Captions of unseen classes:"
    examples = [
        literal(f"{row.file} ({row.captioner:.0f}% right): {readable(row.caption)}")
        for row in shown.itertuples()
    ]
    return Section("The captioner", [tables.attributes(generated), rule, examples])


def readable(caption: str) -> str:
    """`has_eye_color::red; has_eye_color::buff` as `eye color red, buff`."""
    parts: dict[str, list[str]] = {}
    for word in filter(None, caption.split("; ")):
        part, _, value = word.removeprefix("has_").replace("_", " ").rpartition("::")
        parts.setdefault(part, []).append(value)
    phrases = (f"{part} {', '.join(values)}".strip() for part, values in parts.items())
    return "; ".join(phrases) or "nothing"


def settings_used(
    tables: PaperTables, encoders: dict[str, Encoder], captioner: Captioner, captioned: list[str]
) -> Section:
    folders = {"folder", "proposed", "standard"}
    used = {
        "benchmark": tables.settings.model_dump(mode="json", exclude=folders),
        "encoders": {name: encoder.model_dump() for name, encoder in encoders.items()},
    } | ({"captioner": captioner.model_dump()} if captioned else {})
    trained = (
        f"{captioner.model}, trained as a captioner for {captioner.epochs} epochs with "
        f"{captioner.frozen_stages} stages frozen"
    )
    models = [f"{n}: {trained if n in captioned else one.model}" for n, one in encoders.items()]
    listing = Listing("All settings", settings_text(used))
    return Section("Settings", [list(map(literal, models)), choices_table(tables.metrics), listing])


def choices_table(metrics: pd.DataFrame) -> Table:
    rows = metrics.query("setting == 'validation' and subset == 'all' and model != 'best'")
    chosen = [
        ", ".join(f"{name} {value}" for name, value in json.loads(text).items())
        for text in rows["chosen"]
    ]
    values = pd.DataFrame({"Chosen": chosen}, pd.Index(rows["model"], name="Model"))
    return Table(
        "choices", "What validation classes chose, in the first split.", values, max_rows=15
    )
