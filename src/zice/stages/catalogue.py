"""List a collection's images, with their names and credits."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from zice.artifacts import save_table
from zice.config.data import Collection
from zice.sources.catalogue import as_catalogue, read_collection, read_decisions


def run(
    kind: str,
    collection: Collection,
    catalogue: Path,
    listings: Sequence[Path] = (),
    decisions: Sequence[Path] = (),
) -> None:
    parts = [read_collection(collection, named=kind != "verification")]
    parts += [as_catalogue(pd.read_parquet(listing)) for listing in listings]
    if decisions:
        # A later table may correct an earlier one.
        parts.append(pd.concat(map(read_decisions, decisions)).drop_duplicates("path", keep="last"))
    save_table(pd.concat(parts, ignore_index=True), catalogue)
