"""The answers that people rejected, which a model never gives again for the same picture.

They are kept apart from the exemplars, so they change neither the fit nor the calibration.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa

from zice.arrays import Floats
from zice.errors import ZiceError
from zice.storage.artifacts import save_compact

FILE = "rejections.parquet"
COLUMNS = ["digest", "decision", "taxon"]


@dataclass(frozen=True)
class Rejections:
    # `taxon` is rejected with all that lies within it. Where it is null, every answer is.
    table: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=COLUMNS, dtype="str"))
    features: Floats = field(default_factory=lambda: np.zeros((0, 0), np.float32))  # of unit length

    def save(self, folder: Path) -> None:
        if len(self.table):
            table = pa.Table.from_pandas(self.table[COLUMNS], preserve_index=False)
            features = pa.array(list(self.features.astype(np.float32)))
            save_compact(table.append_column("features", features), folder / FILE)

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / FILE).exists():
            return cls()
        try:
            table = pd.read_parquet(folder / FILE)
            return cls(table[COLUMNS], np.stack(table["features"].to_list()))
        except (ValueError, KeyError) as error:
            raise ZiceError(f"{folder / FILE} is damaged: {error}") from error

    def with_inherited(self, base: Self, decided: pd.Series) -> Self:
        """Add those of another model, but for images that have been `decided` on since."""
        kept = ~base.table["digest"].isin([*decided, *self.table["digest"]]).to_numpy()
        if not kept.any():
            return self
        table = pd.concat([self.table, base.table[kept]], ignore_index=True)
        return type(self)(table, np.array([*self.features, *base.features[kept]]))
