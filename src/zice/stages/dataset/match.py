"""Match each catalogued image's name against the backbone."""

from pathlib import Path

import pandas as pd

from zice.storage.artifacts import save_table
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.best_reading import best_reading
from zice.taxonomy.corrections import apply_corrections, name_files, read_corrections
from zice.taxonomy.homonyms import SEPARATOR, match_under


def run(catalogue: Path, backbone: Path, corrections: Path | None, matches: Path) -> None:
    table, index = pd.read_parquet(catalogue), Backbone(backbone)
    readings = table["readings"].explode()
    lineages = table.reindex(columns=["decided_lineage"])["decided_lineage"].dropna()
    above: list[list[str]] = [
        lineages[row].split(SEPARATOR) if row in lineages else [] for row in readings.index
    ]
    found = best_reading(match_under(list(readings), above, index).set_axis(readings.index))
    if corrections:
        files = name_files(table["file"], table["path"], corrections)
        found = apply_corrections(found, files, read_corrections(corrections), index)
    assert found.index.equals(table.index), "later stages pair rows by position"
    save_table(found, matches)
