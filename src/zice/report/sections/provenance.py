"""What made a result: settings, versions and stage timings."""

import re
from pathlib import Path

import pandas as pd
import yaml

from zice.config.config import Config
from zice.report.html.page import Block, Listing, Section
from zice.report.html.table import Table
from zice.report.summary import versions


def settings_text(settings: object) -> str:
    """YAML for a report that is passed on, so without the folders of the machine that made it."""
    return re.sub(
        r"(?<=[:-] )/[^\n]*/", ".../", yaml.safe_dump(settings, sort_keys=False, width=10_000)
    )


def provenance_section(config: Config, timings: Path) -> Section:
    jobs = [
        pd.read_csv(file, sep="\t").assign(Stage=file.stem.split("-")[0])
        for file in sorted(timings.glob("*.tsv"))
    ]
    columns = {"Jobs": ("s", "size"), "Seconds": ("s", "sum")}
    columns["Peak memory (MB)"] = ("max_rss", "max")
    stages = pd.concat(jobs).groupby("Stage").agg(**columns).sort_values("Seconds", ascending=False)
    caption = "Each stage's last run. Stages that found their results cached were quick."
    blocks: list[Block] = [
        Listing("All settings", settings_text(config.shareable())),
        f"{versions()}.",
        Table("timings", caption, stages, decimals=0, max_rows=12),
    ]
    return Section("Settings and timings", blocks)
