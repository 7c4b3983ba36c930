"""Index what GBIF's match API knows of all the names that a run will meet."""

from pathlib import Path

import pyarrow as pa

from zice.config.live import Gbif, NetworkSettings
from zice.dataset.names_to_ask import OtherNames, spellings_to_ask
from zice.errors import ZiceError
from zice.sources.gbif import look_up
from zice.taxonomy.backbone import COLUMNS, write_backbone


def run(
    catalogues: list[Path],
    settings: Gbif,
    network: NetworkSettings,
    backbone: Path,
    others: OtherNames,
) -> None:
    spellings = spellings_to_ask(catalogues, others, network)
    rows, version = look_up(spellings, settings, network)
    if not rows:
        raise ZiceError(
            f"GBIF knows none of {len(spellings)} names as an animal. Is `gbif.checklist` right?"
        )
    schema = pa.schema((column, pa.string()) for column in COLUMNS)
    write_backbone([pa.Table.from_pylist(rows, schema).sort_by("id")], version, backbone)
