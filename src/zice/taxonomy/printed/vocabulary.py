"""The backbone's names in the forms in which printed text is compared with them.

Each part is built when first needed, so that a page without names costs little.
"""

from functools import cached_property
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from zice.arrays import Ints
from zice.storage.cache import cache_key, cached, file_digests
from zice.storage.code_digest import code_digest
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.old_names.index import NameIndex
from zice.taxonomy.spelling import without_accents

LETTERS_PER_EDIT, STRICT_LETTERS_PER_EDIT = 5, 7
MAX_EDITS = 4
PARTS = (slice(4), slice(-8, -4), slice(-4, None))


class Spellings:
    """Names by their keys, which are looked up exactly or within a few misread letters."""

    def __init__(self, keys: pd.Series | list[str], names: pd.Series | list[str]) -> None:
        codes, self.keys = pd.factorize(pd.Series(keys, dtype="str"))
        self.names = pa.array(pd.Series(names, dtype="str")).take(np.argsort(codes, kind="stable"))
        self.starts = np.append(0, np.bincount(codes).cumsum())

    def __getitem__(self, key: str) -> tuple[str, ...]:
        if (row := self._rows.get(key)) is None:
            return ()
        return tuple(self.names[self.starts[row] : self.starts[row + 1]].to_pylist())

    def nearest(self, key: str, strictly: bool = False) -> tuple[list[str], int]:
        """The names that are fewest edits away, if few enough, and how many edits that is."""
        limit = min(
            len(key) // (STRICT_LETTERS_PER_EDIT if strictly else LETTERS_PER_EDIT), MAX_EDITS
        )
        if not limit:
            return [], 0
        # OCR rarely spoils every part, so only keys that share one are compared.
        shares = [
            codes == known.get(key[part], -1)
            for part, (codes, known) in zip(PARTS, self._parts, strict=True)
        ]
        pool = self.keys[np.flatnonzero(np.logical_or.reduce(shares))].tolist()
        found = process.extract(key, pool, scorer=OSA.distance, score_cutoff=limit, limit=None)
        edits = min((int(distance) for _, distance, _ in found), default=0)
        keys = {other for other, distance, _ in found if distance == edits}
        return sorted({name for other in keys for name in self[other]}), edits

    @cached_property
    def _rows(self) -> dict[str, int]:
        return _numbered(self.keys)

    @cached_property
    def _parts(self) -> list[tuple[Ints, dict[str, int]]]:
        parts = (pd.factorize(self.keys.str[part]) for part in PARTS)
        return [(codes.astype(np.int32), _numbered(distinct)) for codes, distinct in parts]


def _numbered(keys: pd.Index) -> dict[str, int]:
    return dict(zip(pa.array(keys).to_pylist(), range(len(keys)), strict=True))


class Vocabulary:
    def __init__(self, backbone: Backbone, cache: Path | None = None) -> None:
        self.backbone, self.cache = backbone, cache

    @cached_property
    def index(self) -> NameIndex:
        """A whole backbone's takes seconds to build, so it is kept in the cache."""
        if not self.cache:
            return NameIndex.read(self.backbone)

        def build(missing: list[str]) -> list[bytes]:
            index = NameIndex.read(self.backbone)
            return [getattr(index, name).to_parquet() for name in missing]

        key = cache_key(
            [file_digests([self.backbone.path], self.cache), code_digest(NameIndex.__module__)]
        )
        stored = cached(self.cache / "name_indexes" / key, ["names", "taxa"], build)
        return NameIndex(**{name: pd.read_parquet(BytesIO(data)) for name, data in stored.items()})

    @cached_property
    def latin(self) -> Spellings:
        """The names of species and subspecies, synonyms too."""
        names = self.index.names.query("epithet != ''")["name"].drop_duplicates()
        return Spellings(names.str.lower().str.replace("[^a-z]", "", regex=True), names)

    @cached_property
    def genera(self) -> Spellings:
        genera = self.index.names["genus"].drop_duplicates()
        return Spellings(genera.str.lower(), genera)

    @cached_property
    def epithets(self) -> Spellings:
        """The genera in which each epithet has been used."""
        names = self.index.names.query("epithet != ''")
        return Spellings(names["epithet"], names["genus"])

    @cached_property
    def stems(self) -> set[str]:
        return set(self.index.names["stem"].unique().tolist())

    @cached_property
    def english(self) -> Spellings:
        """Species by their English names."""
        return Spellings(["".join(words) for words in self._english.values()], list(self._english))

    @cached_property
    def english_endings(self) -> Spellings:
        """Species by the ends of their English names. A Common Raven was once just a Raven."""
        pairs = [
            ("".join(words[start:]), species)
            for species, words in self._english.items()
            for start in range(1, len(words))
        ]
        return Spellings([key for key, _ in pairs], [species for _, species in pairs])

    @cached_property
    def _english(self) -> dict[str, list[str]]:
        species = self.backbone.species(pc.field("english").is_valid())
        names = species["english"].map(without_accents).astype("str").str.lower()
        names = names.str.replace("grey", "gray").str.replace("[^a-z ]", "", regex=True)
        return dict(zip(species["species"].tolist(), map(str.split, names.tolist()), strict=True))
