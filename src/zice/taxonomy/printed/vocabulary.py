"""The backbone's names in the forms in which printed text is compared with them.

Each part is built when first needed, so that a page without names costs little.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from zice.taxonomy.backbone import Backbone
from zice.taxonomy.old_names.index import NameIndex
from zice.taxonomy.spelling import without_accents

LETTERS_PER_EDIT, STRICT_LETTERS_PER_EDIT = 5, 7
MAX_EDITS = 4
PARTS = (slice(4), slice(-8, -4), slice(-4, None))


class Spellings:
    """Names by their keys, which are looked up exactly or within a few misread letters."""

    def __init__(self, keys: Iterable[str], names: Iterable[str]) -> None:
        self.names: dict[str, tuple[str, ...]] = {}
        for key, name in zip(keys, names, strict=True):
            self.names[key] = (*self.names.get(key, ()), name)

    def __getitem__(self, key: str) -> tuple[str, ...]:
        return self.names.get(key, ())

    def nearest(self, key: str, strictly: bool = False) -> tuple[list[str], int]:
        """The names that are fewest edits away, if few enough, and how many edits that is."""
        limit = min(
            len(key) // (STRICT_LETTERS_PER_EDIT if strictly else LETTERS_PER_EDIT), MAX_EDITS
        )
        if not limit:
            return [], 0
        # OCR rarely spoils every part, so only keys that share one are compared.
        pool = [
            other for n, part in enumerate(PARTS) for other in self._pools[n].get(key[part], ())
        ]
        found = process.extract(key, pool, scorer=OSA.distance, score_cutoff=limit, limit=None)
        edits = min((int(distance) for _, distance, _ in found), default=0)
        keys = {other for other, distance, _ in found if distance == edits}
        return sorted({name for other in keys for name in self[other]}), edits

    @cached_property
    def _pools(self) -> list[dict[str, list[str]]]:
        pools: list[dict[str, list[str]]] = [defaultdict(list) for _ in PARTS]
        for pool, part in zip(pools, PARTS, strict=True):
            for key in self.names:
                pool[key[part]].append(key)
        return pools


class Vocabulary:
    def __init__(self, backbone: Backbone) -> None:
        self.backbone = backbone

    @cached_property
    def index(self) -> NameIndex:
        return NameIndex.read(self.backbone)

    @cached_property
    def latin(self) -> Spellings:
        """The names of species and subspecies, synonyms too."""
        names = self.index.names.query("epithet != ''")["name"].drop_duplicates()
        return Spellings(
            names.str.lower().str.replace("[^a-z]", "", regex=True).tolist(), names.tolist()
        )

    @cached_property
    def genera(self) -> Spellings:
        genera = self.index.names["genus"].drop_duplicates()
        return Spellings(genera.str.lower().tolist(), genera.tolist())

    @cached_property
    def epithets(self) -> Spellings:
        """The genera in which each epithet has been used."""
        names = self.index.names.query("epithet != ''")
        return Spellings(names["epithet"].tolist(), names["genus"].tolist())

    @cached_property
    def stems(self) -> set[str]:
        return set(self.index.names["stem"].unique().tolist())

    @cached_property
    def english(self) -> Spellings:
        """Species by their English names."""
        return Spellings(["".join(words) for words in self._english.values()], self._english)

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
