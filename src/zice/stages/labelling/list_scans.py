"""List the scans to label, fetch those that have an address, and give each its shard."""

from pathlib import Path

from zice.config.live import NetworkSettings
from zice.labelling.listing import list_scans
from zice.labelling.scan_table import save_scans


def run(
    given: list[str],
    columns: dict[str, str],
    skip: list[Path],
    network: NetworkSettings,
    shards: int,
    scans: Path,
) -> None:
    listed, kept_columns = list_scans(given, network.cache, skip, columns, network)
    save_scans(listed, kept_columns, shards, network.cache, scans)
