"""Download a release of GBIF's backbone, and index it."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from zice.config.live import Gbif, NetworkSettings
from zice.net.file_checks import ZIP, expect
from zice.net.large_files import fetched
from zice.taxonomy.backbone import open_dump, write_backbone

# By address, since a folder of the user's own may hold another file under a release's name.
KNOWN_DUMPS = {
    "https://hosted-datasets.gbif.org/datasets/backbone/2023-08-28/backbone.zip": expect(
        ZIP,
        size=971_465_842,
        sha256="2897887cc7fb6fe27188c5b0fa5ce2b14762b43c61ceecd1e3dfad25083f5770",
    )
}


def run(settings: Gbif, network: NetworkSettings, backbone: Path) -> None:
    advice = (
        f"`gbif.release` must be one of the folders in {settings.dumps}/. "
        "`taxonomy.backbone` takes a dump that is on disk."
    )
    url = f"{settings.dumps}/{settings.release}/backbone.zip"
    with fetched(url, network, KNOWN_DUMPS.get(url, expect(ZIP)), advice) as dump:
        index = open_dump(dump, network.cache)
    tables = map(pa.table, pq.ParquetFile(index.path).iter_batches())
    write_backbone(tables, f"GBIF {settings.release} {index.version}", backbone)
