"""Listed scans as a Parquet file, from which the jobs that label them take their shares."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from zice.labelling.scans import NothingRead, Scan
from zice.sources.digests import image_digests
from zice.storage.atomic import atomic
from zice.storage.shards import shard_of

TEXT = ("file", "location", "problem", "record")
SCHEMA = pa.schema(dict.fromkeys(TEXT, pa.string()) | {"shard": pa.int32()})


def save_scans(scans: list[Scan], columns: list[str], shards: int, cache: Path, path: Path) -> None:
    digests = image_digests((scan.location for scan in scans), cache)
    # A drive that is not mounted must stop the run before Snakemake removes the earlier labels.
    if not any(digests):
        raise NothingRead(scans[0])
    cells = {
        "file": [scan.file for scan in scans],
        "location": [scan.location for scan in scans],
        "problem": [scan.problem for scan in scans],
        "record": [json.dumps(scan.record) for scan in scans],
        "shard": [shard_of(digest, shards) if digest else None for digest in digests],
    }
    with atomic(path) as scratch:
        schema = SCHEMA.with_metadata({"columns": json.dumps(columns)})
        pq.write_table(pa.table(cells, schema=schema), scratch)


def load_scans(path: Path, shard: int | None = None) -> tuple[list[Scan], list[str]]:
    """All scans or those of one shard, and the columns that their records may fill."""
    table = pq.read_table(path, filters=None if shard is None else [("shard", "=", shard)])
    rows = zip(*(table[column].to_pylist() for column in TEXT), strict=True)
    scans = [
        Scan(file=file, location=location, problem=problem, record=json.loads(record))
        for file, location, problem, record in rows
    ]
    return scans, json.loads(table.schema.metadata[b"columns"])
