"""The backbone index: one Parquet file of animal names that answers look-ups in bulk."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from zice.arrays import Bools
from zice.errors import ZiceError
from zice.parallel import cores, thread_map
from zice.ranks import LINEAGE
from zice.sources.backbone_dump import TAXON_COLUMNS, read_animals, read_english_names
from zice.storage.atomic import atomic
from zice.storage.cache import file_digests
from zice.storage.code_digest import code_digest
from zice.storage.mapped import cached_file

COLUMNS = [*TAXON_COLUMNS.values(), "english"]
ACCEPTED = ["accepted", "doubtful"]
REPETITIVE = ["rank", "status", *LINEAGE[:-1]]
GROUP_ROWS = 1 << 16


@dataclass(frozen=True)
class Backbone:
    """Rows have `COLUMNS`; ranks and statuses are in the dump's lower-case words."""

    path: Path

    @property
    def version(self) -> str:
        return pq.read_schema(self.path).metadata[b"version"].decode()

    def where(self, condition: pc.Expression, columns: list[str] = COLUMNS) -> pd.DataFrame:
        return pq.read_table(self.path, columns=columns, filters=condition).to_pandas()

    def with_any(self, column: str, values: Iterable[str]) -> pd.DataFrame:
        return self.rows(is_among(self.read([column])[column], values)).to_pandas()

    def read(self, columns: list[str]) -> pa.Table:
        """Whole columns. Those of `REPETITIVE` stay dictionaries, which are quicker to read."""
        return pq.ParquetFile(self.path, read_dictionary=REPETITIVE).read(columns)

    def rows(self, chosen: Bools) -> pa.Table:
        """The rows that a mask over the whole file chooses, in the file's order."""
        layout, schema = pq.read_metadata(self.path), pq.read_schema(self.path)
        sizes = [layout.row_group(group).num_rows for group in range(layout.num_row_groups)]
        masks = np.split(chosen, np.cumsum(sizes, dtype=int))

        def read(group: int) -> pa.Table:
            file = pq.ParquetFile(self.path, metadata=layout, read_dictionary=REPETITIVE)
            return file.read_row_group(group, use_threads=False).filter(masks[group]).cast(schema)

        found = thread_map(read, (group for group, mask in enumerate(masks) if mask.any()))
        return pa.concat_tables([schema.empty_table(), *found])

    def names(self) -> list[str]:
        return self.read(["name"])["name"].to_pylist()

    def species(self, condition: pc.Expression) -> pd.DataFrame:
        """The accepted species that meet a condition: `species`, its lineage and `english`."""
        accepted = (pc.field("rank") == "species") & (pc.field("status") == "accepted")
        found = self.where(accepted & condition, ["name", *LINEAGE, "english"])
        return found.rename(columns={"name": "species"}).drop_duplicates("species")


def is_among(texts: pa.ChunkedArray, values: Iterable[str]) -> Bools:
    """As `pc.is_in`, on all cores."""
    wanted = values if isinstance(values, pa.ChunkedArray) else pa.array(set(values), pa.string())
    size = max(len(texts) // cores() + 1, GROUP_ROWS)
    parts = (texts.slice(start, size) for start in range(0, len(texts) + 1, size))
    return np.concatenate(list(thread_map(lambda part: pc.is_in(part, wanted), parts)))


def write_backbone(tables: Iterable[pa.Table], version: str, path: Path) -> Backbone:
    schema = pa.schema(((name, pa.string()) for name in COLUMNS), {"version": version})
    with (
        atomic(path) as scratch,
        pq.ParquetWriter(scratch, schema, use_dictionary=REPETITIVE, write_statistics=False) as out,
    ):
        for table in tables:
            out.write_table(table.select(COLUMNS).cast(schema))
    return Backbone(path)


def _animals_with_english(dump: Path) -> Iterator[pa.Table]:
    names, rows = read_english_names(dump).combine_chunks(), 0
    for table in _grouped(read_animals(dump)):
        # A group's ids are quicker to hash than all those that have an English name.
        own = names.filter(pc.is_in(names["id"], table["id"])) if len(names) else names
        english = own["english"].take(pc.index_in(table["id"], own["id"]))
        rows += len(table)
        yield table.append_column("english", english)
    if not rows:
        raise ZiceError(f"{dump} holds no taxon of the kingdom Animalia.")


def _grouped(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """The same rows in tables of about `GROUP_ROWS`."""
    held: list[pa.Table] = []
    for table in tables:
        held.append(table)
        if sum(map(len, held)) >= GROUP_ROWS:
            yield pa.concat_tables(held)
            held = []
    if held:
        yield pa.concat_tables(held)


def open_dump(dump: Path, cache: Path) -> Backbone:
    """Index a `backbone.zip`, or reuse the index made for a file of the same content."""
    (digest,) = file_digests([dump], cache)
    if digest is None:
        raise ZiceError(f"The backbone {dump} is not a readable file.")
    path = cache / "backbones" / f"{digest[:16]}-{code_digest(__name__)}.parquet"
    version = f"backbone dump, SHA-256 {digest[:16]}"
    return Backbone(
        cached_file(path, partial(write_backbone, _animals_with_english(dump), version), cache)
    )
