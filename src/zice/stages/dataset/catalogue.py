"""List a collection's images, with their names and credits."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from zice.config.data import Collection
from zice.images.pages import with_all_pages
from zice.sources.catalogue import as_catalogue, read_collection
from zice.storage.artifacts import save_table


def run(
    kind: str,
    collection: Collection,
    catalogue: Path,
    listings: Sequence[Path] = (),
    decisions: Sequence[Path] = (),
) -> None:
    parts = []
    for part in collection.parts:
        listed = read_collection(part, named=kind != "verification")
        parts.append(with_all_pages(listed) if part.path and part.path.is_dir() else listed)
    parts += [as_catalogue(pd.read_parquet(listing)) for listing in listings]
    for named in map(pd.read_parquet, decisions):
        parts.append(as_catalogue(named, reviewed=True).join(named["decided_lineage"]))
    save_table(pd.concat(parts, ignore_index=True), catalogue)
