"""Write a benchmark's report."""

from pathlib import Path

import pandas as pd

from zice.config.encoders import Encoder
from zice.config.visen import AttributeStudy, Captioner
from zice.report.html.page import Block, Listing, Section, write_report
from zice.report.sections.provenance import settings_text
from zice.storage.artifacts import load_matrix
from zice.visen.report.mosaic import MOST_TILES, mosaic
from zice.visen.report.sections import (
    caption_blocks,
    choices_table,
    data_section,
    generalised_blocks,
    partial_notice,
    summary_section,
)
from zice.visen.report.tables import PaperTables

TITLES = {"cub": "CUB-200-2011", "awa2": "Animals with Attributes 2"}
QUOTED = (
    "Rows marked (quoted) are from Bustreo, Cavazza and Murino (2019), on the whole data set; "
    "their VisEn is a ResNet-152. All other rows were measured in this run."
)


def run(
    settings: AttributeStudy,
    captioner: Captioner,
    encoders: dict[str, Encoder],
    captioned: list[str],
    pictured_names: list[str],
    metrics: Path,
    images: Path,
    roles: Path,
    spoken: list[Path],
    pictured: list[Path],
    page: Path,
    folder: Path,
) -> None:
    """`spoken` holds the first split's captions, if there is a captioner."""
    scores, listed, parts = map(pd.read_parquet, (metrics, images, roles))
    tables, split = PaperTables(settings, scores), settings.splits[0]
    sections = [summary_section(scores, split, captioned), data_section(listed, parts)]
    for said in map(pd.read_parquet, spoken):
        blocks = [tables.attributes(said), QUOTED, *caption_blocks(said, settings)]
        sections.append(Section("The captioner", blocks))
    if pictured:
        unseen = listed.merge(parts.query("split == @split and role == 'test_unseen'"))
        shown = unseen.sample(min(len(unseen), MOST_TILES), random_state=0)
        figures = [_mosaic(*named, shown) for named in zip(pictured_names, pictured, strict=True)]
        sections.append(Section("Feature maps", figures))
    compared = [tables.sync(), tables.sae(), tables.cdl(), tables.methods()]
    used = {
        "benchmark": settings.model_dump(mode="json", exclude={"folder", "proposed", "standard"}),
        "encoders": {name: encoder.model_dump() for name, encoder in encoders.items()},
    } | ({"captioner": captioner.model_dump()} if captioned else {})
    models = [
        f"{name}: {captioner.model}, trained as a captioner for {captioner.epochs} epochs with "
        f"{captioner.frozen_stages} stages frozen"
        if name in captioned
        else f"{name}: {encoder.model}"
        for name, encoder in encoders.items()
    ]
    listing = Listing("All settings", settings_text(used))
    sections += [
        Section("Zero-shot methods", [QUOTED, *filter(None, compared)]),
        Section("Seen and unseen classes together", generalised_blocks(scores)),
        Section("Settings", [models, choices_table(scores), listing]),
    ]
    title = f"VisEn on {TITLES[str(settings.dataset)]}"
    write_report(title, partial_notice(listed), sections, page, folder)


def _mosaic(name: str, features: Path, shown: pd.DataFrame) -> Block:
    matrix, rows = load_matrix(features)
    caption = (
        f"Figure 3. {len(shown)} images of unseen classes, placed by the t-SNE of their {name} "
        "features and moved to the nearest free cell."
    )
    chosen = matrix[pd.Index(rows["file"]).get_indexer(shown["file"])]
    return mosaic(f"figure3_{name}", caption, chosen, shown["path"].tolist())
