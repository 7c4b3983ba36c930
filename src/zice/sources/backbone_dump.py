"""Read the animals out of GBIF's `backbone.zip`, a block at a time."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from zice.errors import ZiceError
from zice.ranks import LINEAGE

TAXON_COLUMNS = {
    "taxonID": "id",
    "parentNameUsageID": "parent",
    "acceptedNameUsageID": "accepted",
    "canonicalName": "name",
    "scientificNameAuthorship": "author",
    "taxonRank": "rank",
    "taxonomicStatus": "status",
    **{rank: rank for rank in LINEAGE},
}
BLOCK_BYTES = 16 << 20


def read_animals(dump: Path) -> Iterator[pa.RecordBatch]:
    """Yield the named rows of kingdom Animalia, with the columns of `TAXON_COLUMNS`."""
    for batch in _read(dump, "Taxon.tsv", list(TAXON_COLUMNS), required=True):
        batch = batch.rename_columns(list(TAXON_COLUMNS.values()))
        yield batch.filter(
            pc.and_(pc.equal(batch["kingdom"], "Animalia"), batch["name"].is_valid())
        )


def read_english_names(dump: Path) -> pa.Table:
    """Columns `id, english`, in the dump's order; a taxon may have several rows."""
    columns = ["taxonID", "vernacularName", "language"]
    schema = pa.schema((name, pa.string()) for name in columns)
    batches = _read(dump, "VernacularName.tsv", columns, required=False)
    english = (batch.filter(pc.equal(batch["language"], "en")) for batch in batches)
    return pa.Table.from_batches(english, schema).select([0, 1]).rename_columns(["id", "english"])


def _read(dump: Path, name: str, columns: list[str], required: bool) -> Iterator[pa.RecordBatch]:
    try:
        with zipfile.ZipFile(dump) as archive:
            members = [path for path in archive.namelist() if PurePosixPath(path).name == name]
            if required and not members:
                raise ZiceError(f"{dump} holds no {name}, so it is not a GBIF backbone dump.")
            for member in members[:1]:
                with archive.open(member) as file:
                    yield from csv.open_csv(
                        file,
                        csv.ReadOptions(block_size=BLOCK_BYTES),
                        # Citations hold bare quotation marks, so they quote nothing.
                        csv.ParseOptions(delimiter="\t", quote_char=False),
                        csv.ConvertOptions(
                            include_columns=columns,
                            column_types=dict.fromkeys(columns, pa.string()),
                            null_values=[""],
                            strings_can_be_null=True,
                        ),
                    )
    except (zipfile.BadZipFile, zlib.error, pa.ArrowInvalid, pa.ArrowKeyError) as error:
        raise ZiceError(f"{dump} cannot be read as a GBIF backbone dump: {error}") from error
