"""Write an attribute set's report."""

from pathlib import Path

import pandas as pd

from zice.config.encoders import Encoder
from zice.config.visen import AttributeStudy, Captioner
from zice.report.html.page import Report, Section
from zice.report.papers import BUSTREO, references_section
from zice.visen.report import sections
from zice.visen.report.mosaic import mosaics
from zice.visen.report.tables import PaperTables
from zice.visen.splits import load_split

TITLES = {"cub": "CUB-200-2011", "awa2": "Animals with Attributes 2"}


def run(
    settings: AttributeStudy,
    captioner: Captioner,
    encoders: dict[str, Encoder],
    captioned: list[str],
    pictured: dict[str, Path],
    metrics: Path,
    images: Path,
    roles: Path,
    page: Path,
    folder: Path,
    generated: list[Path],
) -> None:
    """`generated` holds the first split's captions, if there is a captioner."""
    scores, listed, parts = map(pd.read_parquet, (metrics, images, roles))
    tables, split = PaperTables(settings, scores), settings.splits[0]
    shown = [sections.summary(scores, split, captioned), sections.data(listed, parts)]
    shown += [sections.captions(pd.read_parquet(path), tables) for path in generated]
    if pictured:
        shown.append(Section("Feature maps", mosaics(load_split(images, roles, split), pictured)))
    shown += [
        sections.methods(tables),
        Section("Seen and unseen classes together", sections.generalised_blocks(scores)),
        sections.settings_used(tables, encoders, captioner, captioned),
        references_section(),
    ]
    Report(
        title=f"VisEn on {TITLES[str(settings.dataset)]}",
        about=sections.ABOUT,
        notice=sections.partial_notice(listed),
        paper=BUSTREO,
        parts={"Contents": shown},
    ).write(page, folder)
