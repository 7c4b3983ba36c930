"""Read the animals out of GBIF's `backbone.zip`, a block at a time."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from zice.errors import ZiceError
from zice.parallel import thread_map
from zice.ranks import LINEAGE
from zice.sources.unzipping import unzipped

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


def read_animals(dump: Path) -> Iterator[pa.Table]:
    """Yield the named rows of kingdom Animalia, with the columns of `TAXON_COLUMNS`."""
    for table in _read(dump, "Taxon.tsv", TAXON_COLUMNS, "kingdom", "Animalia", required=True):
        yield table.filter(table["name"].is_valid()) if table["name"].null_count else table


def read_english_names(dump: Path) -> pa.Table:
    """Columns `id, english`, in the dump's order; a taxon may have several rows."""
    columns = {"taxonID": "id", "vernacularName": "english", "language": "language"}
    none = pa.schema((name, pa.string()) for name in columns.values()).empty_table()
    tables = _read(dump, "VernacularName.tsv", columns, "language", "en", required=False)
    return pa.concat_tables([none, *tables]).drop_columns("language")


def _read(
    dump: Path, name: str, columns: dict[str, str], key: str, value: str, required: bool
) -> Iterator[pa.Table]:
    """The rows of one file whose `key` is `value`, with `columns` under their new names."""
    # Citations hold bare quotation marks, so they quote nothing.
    layout = csv.ParseOptions(delimiter="\t", quote_char=False)
    types = csv.ConvertOptions(
        include_columns=list(columns),
        column_types=dict.fromkeys(columns, pa.string()),
        null_values=[""],
        strings_can_be_null=True,
        check_utf8=False,  # only the rows that are kept are checked
    )
    wanted = pa.scalar(value)

    def parse(text: bytes) -> pa.Table:
        at_once = csv.ReadOptions(use_threads=False, block_size=len(text) + 1)
        table = csv.read_csv(pa.BufferReader(text), at_once, layout, types)
        table = table.filter(pc.equal(table[key], wanted))
        table.validate(full=True)
        return table.rename_columns(columns)

    try:
        with zipfile.ZipFile(dump) as archive:
            members = [m for m in archive.infolist() if PurePosixPath(m.filename).name == name]
        if members:
            yield from thread_map(parse, _with_header(unzipped(dump, members[0])))
        elif required:
            raise ZiceError(f"{dump} holds no {name}, so it is not a GBIF backbone dump.")
    except (zipfile.BadZipFile, pa.ArrowInvalid, pa.ArrowKeyError) as error:
        reason = re.sub(r"Row #\d+: ", "", str(error))  # it counts from the start of a block
        raise ZiceError(f"{dump} cannot be read as a GBIF backbone dump: {reason}") from error


def _with_header(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The same text in blocks of whole lines. Each starts with the header, so it parses alone."""
    header = rest = b""
    for block in blocks:
        if end := block.rfind(b"\n") + 1:
            lines = b"".join([header, rest, memoryview(block)[:end]])
            header, rest = header or lines[: lines.index(b"\n") + 1], b""
            yield lines
        rest += block[end:]
    yield header + rest
