"""The backbone's names in the forms in which printed text is compared with them.

Each part is opened when first needed, so that a page without names costs little. To build the
parts of a whole backbone takes seconds, so they are kept in the cache.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from zice.arrays import Bools
from zice.storage.cache import cache_key, file_digests
from zice.storage.code_digest import code_digest
from zice.storage.mapped import mapped_table
from zice.taxonomy.backbone import COLUMNS, Backbone
from zice.taxonomy.old_names.index import NameIndex
from zice.taxonomy.printed.spellings import Spellings, Strings, spelling_table
from zice.taxonomy.spelling import without_accents


@dataclass(frozen=True)
class _OpenBackbone(Backbone):
    """Answers without decoding the whole file for each look-up."""

    table: pa.Table

    def where(self, condition: pc.Expression, columns: list[str] = COLUMNS) -> pd.DataFrame:
        return self.table.filter(condition).select(columns).to_pandas()

    def read(self, columns: list[str]) -> pa.Table:
        return self.table.select(columns)

    def rows(self, chosen: Bools) -> pa.Table:
        return self.table.filter(chosen)


class Vocabulary:
    def __init__(self, backbone: Backbone, cache: Path | None = None) -> None:
        self._path, self._cache = backbone.path, cache

    @cached_property
    def backbone(self) -> Backbone:
        return _OpenBackbone(self._path, self._table("backbone", lambda: pq.read_table(self._path)))

    @cached_property
    def index(self) -> NameIndex:
        def part(name: str) -> pd.DataFrame:
            return self._table(name, lambda: pa.table(getattr(self._new_index, name))).to_pandas()

        return NameIndex(part("names"), part("taxa"))

    @cached_property
    def latin(self) -> Spellings:
        """The names of species and subspecies, synonyms too."""

        def pairs() -> tuple[Strings, Strings]:
            names = self._with_epithets()["name"].drop_duplicates()
            return names.str.lower().str.replace("[^a-z]", "", regex=True), names

        return self._spellings("latin", pairs)

    @cached_property
    def genera(self) -> Spellings:
        def pairs() -> tuple[Strings, Strings]:
            genera = self.index.names["genus"].drop_duplicates()
            return genera.str.lower(), genera

        return self._spellings("genera", pairs)

    @cached_property
    def epithets(self) -> Spellings:
        """The genera in which each epithet has been used."""

        def pairs() -> tuple[Strings, Strings]:
            names = self._with_epithets()
            return names["epithet"], names["genus"]

        return self._spellings("epithets", pairs)

    @cached_property
    def stems(self) -> Spellings:
        """The stems of epithets, each by itself."""

        def pairs() -> tuple[Strings, Strings]:
            stems = self.index.names["stem"].drop_duplicates()
            return stems, stems

        return self._spellings("stems", pairs)

    @cached_property
    def english(self) -> Spellings:
        """Species by their English names."""

        def pairs() -> tuple[Strings, Strings]:
            return ["".join(words) for words in self._english.values()], list(self._english)

        return self._spellings("english", pairs)

    @cached_property
    def english_endings(self) -> Spellings:
        """Species by the ends of their English names. A Common Raven was once just a Raven."""

        def pairs() -> tuple[Strings, Strings]:
            endings = [
                ("".join(words[start:]), species)
                for species, words in self._english.items()
                for start in range(1, len(words))
            ]
            return [key for key, _ in endings], [species for _, species in endings]

        return self._spellings("english_endings", pairs)

    def _spellings(self, name: str, pairs: Callable[[], tuple[Strings, Strings]]) -> Spellings:
        return Spellings(self._table(name, lambda: spelling_table(*pairs())))

    def _table(self, name: str, build: Callable[[], pa.Table]) -> pa.Table:
        if not self._cache:
            return build()
        path = self._cache / "vocabularies" / self._key / f"{name}.arrow"
        return mapped_table(path, lambda: build().combine_chunks(), self._cache)

    @cached_property
    def _key(self) -> str:
        assert self._cache
        return cache_key([file_digests([self._path], self._cache), code_digest(__name__)])

    @cached_property
    def _new_index(self) -> NameIndex:
        return NameIndex.read(self.backbone)

    def _with_epithets(self) -> pd.DataFrame:
        return self.index.names[["name", "genus", "epithet"]].query("epithet != ''")

    @cached_property
    def _english(self) -> dict[str, list[str]]:
        species = self.backbone.species(pc.field("english").is_valid())
        names = species["english"].map(without_accents).astype("str").str.lower()
        names = names.str.replace("grey", "gray").str.replace("[^a-z ]", "", regex=True)
        return dict(zip(species["species"].tolist(), map(str.split, names.tolist()), strict=True))
