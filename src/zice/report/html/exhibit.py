"""What tables, figures and lists share: a number, a caption, and files to take away."""

from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import ClassVar

import pandas as pd

from zice.storage.atomic import save_text
from zice.storage.tables import to_csv


@dataclass(frozen=True)
class Exhibit(ABC):
    kind: ClassVar[str]  # each kind is numbered on its own

    name: str  # of its files
    caption: str
    _: KW_ONLY
    in_paper: str = ""  # what the paper calls its counterpart, such as `Table 4`
    notes: str = ""  # set below it

    @abstractmethod
    def save(self, folder: Path, paper: str) -> dict[str, str]:
        """Write its files, and return their paths from `folder`, each under the words of its link.

        `paper` is the short citation of the paper that the report follows.
        """

    def _save_csv(self, rows: pd.DataFrame, folder: Path) -> str:
        save_text(to_csv(rows), folder / f"{self.name}.csv")
        return f"{self.name}.csv"
