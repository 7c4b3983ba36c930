"""The ZICE paper's own figures, to set beside ours."""

from pathlib import Path

import pandas as pd
import yaml


def published(table: str) -> pd.DataFrame:
    file = Path(__file__).parent / "assets/published/stork.yaml"
    rows = yaml.safe_load(file.read_bytes())[table]
    columns = rows.pop("columns")
    return pd.DataFrame.from_dict(rows, "index", float, columns)
