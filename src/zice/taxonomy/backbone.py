"""The backbone index: one Parquet file of animal names that answers look-ups in bulk."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from zice.errors import ZiceError
from zice.ranks import LINEAGE
from zice.sources.backbone_dump import TAXON_COLUMNS, read_animals, read_english_names
from zice.storage.atomic import atomic
from zice.storage.cache import file_digests
from zice.storage.code_digest import code_digest

COLUMNS = [*TAXON_COLUMNS.values(), "english"]
ACCEPTED = ["accepted", "doubtful"]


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
        return self.where(pc.field(column).isin(pa.array(set(values), pa.string())))

    def names(self) -> list[str]:
        return pq.read_table(self.path, columns=["name"])["name"].to_pylist()

    def species(self, condition: pc.Expression) -> pd.DataFrame:
        """The accepted species that meet a condition: `species`, its lineage and `english`."""
        accepted = (pc.field("rank") == "species") & (pc.field("status") == "accepted")
        found = self.where(accepted & condition, ["name", *LINEAGE, "english"])
        return found.rename(columns={"name": "species"}).drop_duplicates("species")


def write_backbone(tables: Iterable[pa.Table], version: str, path: Path) -> Backbone:
    schema = pa.schema(((name, pa.string()) for name in COLUMNS), {"version": version})
    repetitive = ["rank", "status", *LINEAGE[:-1]]
    with (
        atomic(path) as scratch,
        pq.ParquetWriter(scratch, schema, use_dictionary=repetitive, write_statistics=False) as out,
    ):
        for table in tables:
            out.write_table(table.select(COLUMNS).cast(schema))
    return Backbone(path)


def _animals_with_english(dump: Path) -> Iterator[pa.Table]:
    names, rows = read_english_names(dump).combine_chunks(), 0
    for batch in read_animals(dump):
        english = names["english"].take(pc.index_in(batch["id"], names["id"]))
        rows += len(batch)
        yield pa.table(batch).append_column("english", english)
    if not rows:
        raise ZiceError(f"{dump} holds no taxon of the kingdom Animalia.")


def open_dump(dump: Path, cache: Path) -> Backbone:
    """Index a `backbone.zip`, or reuse the index made for a file of the same content."""
    (digest,) = file_digests([dump], cache)
    if digest is None:
        raise ZiceError(f"The backbone {dump} is not a readable file.")
    path = cache / "backbones" / f"{digest[:16]}-{code_digest(__name__)}.parquet"
    # The checksum is in the name of a marker, so a damaged index is noticed and built again.
    (stored,) = file_digests([path], cache)
    if not (stored and path.with_suffix(f".{stored}").exists()):
        write_backbone(_animals_with_english(dump), f"backbone dump, SHA-256 {digest[:16]}", path)
        path.with_suffix(f".{file_digests([path], cache)[0]}").touch()
    return Backbone(path)
