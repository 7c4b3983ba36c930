"""List a collection's images, with their names and credits."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from zice.config.data import Collection
from zice.config.live import NetworkSettings
from zice.dataset.books import list_collection
from zice.sources.catalogue import as_catalogue
from zice.storage.artifacts import save_table
from zice.storage.cache import cache_folder


def run(
    kind: str,
    collection: Collection,
    catalogue: Path,
    listings: Sequence[Path] = (),
    decisions: Sequence[Path] = (),
    network: NetworkSettings | None = None,
) -> None:
    network = network or NetworkSettings(cache=cache_folder(None))
    needs_names = kind != "verification" and not decisions
    parts = [list_collection(collection, needs_names, network)]
    parts += [as_catalogue(pd.read_parquet(listing)) for listing in listings]
    for named in map(pd.read_parquet, decisions):
        parts.append(as_catalogue(named, reviewed=True).join(named["decided_lineage"]))
    save_table(pd.concat(parts, ignore_index=True), catalogue)
