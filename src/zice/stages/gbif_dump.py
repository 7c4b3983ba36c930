"""Download a release of GBIF's backbone, and index it."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from zice.config.live import Gbif, Network
from zice.sources.large_files import ZIP, expect, fetched
from zice.taxonomy.backbone import open_dump, write_backbone


def run(settings: Gbif, network: Network, backbone: Path) -> None:
    advice = f"`gbif.release` must be one of the folders in {settings.dumps}/."
    url = f"{settings.dumps}/{settings.release}/backbone.zip"
    with fetched(url, network, expect(ZIP), advice) as dump:
        index = open_dump(dump, network.cache)
    tables = map(pa.table, pq.ParquetFile(index.path).iter_batches())
    write_backbone(tables, f"GBIF {settings.release} {index.version}", backbone)
