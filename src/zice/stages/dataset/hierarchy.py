"""Embed the classes by their place in the taxonomy."""

from pathlib import Path

import pandas as pd

from zice.embeddings.hierarchy import hierarchy_entries
from zice.storage.artifacts import save_table


def run(classes: Path, embedding: Path) -> None:
    save_table(hierarchy_entries(pd.read_parquet(classes)), embedding)
