"""Names by their keys, which are looked up exactly or within a few misread letters."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from zlib import crc32

import numpy as np
import pandas as pd
import pyarrow as pa
from rapidfuzz import process
from rapidfuzz.distance import OSA

LETTERS_PER_EDIT, STRICT_LETTERS_PER_EDIT = 5, 7
MAX_EDITS = 4
PARTS = {"start": slice(4), "middle": slice(-8, -4), "end": slice(-4, None)}
REMEMBERED_KEYS = 1 << 14

type Strings = pd.Series | list[str]


def spelling_table(keys: Strings, names: Strings) -> pa.Table:
    """`key, name` in order of key, and a checksum of each of the key's `PARTS`."""
    texts = pd.Series(keys, dtype="str")
    columns = {"key": texts.array, "name": pd.array(names, dtype="str")}
    for column, part in PARTS.items():
        codes, distinct = pd.factorize(texts.str[part])
        columns[column] = np.array(list(map(_checksum, distinct.tolist())), np.uint32)[codes]
    return pa.table(columns).sort_by("key")


class Spellings:
    """Searches a `spelling_table` as it lies, so that nothing is built for a few look-ups."""

    def __init__(self, table: pa.Table) -> None:
        self.table, self.keys, self.names = table, table["key"], table["name"]
        self._remembered = lru_cache(REMEMBERED_KEYS)(self._look_up)

    def __getitem__(self, key: str) -> tuple[str, ...]:
        return self._remembered(key)

    def nearest(self, key: str, strictly: bool = False) -> tuple[list[str], int]:
        """The names that are fewest edits away, if few enough, and how many edits that is."""
        limit = min(
            len(key) // (STRICT_LETTERS_PER_EDIT if strictly else LETTERS_PER_EDIT), MAX_EDITS
        )
        if not limit:
            return [], 0
        # OCR rarely spoils every part, so only keys that share one are compared.
        shares = [self.table[n].to_numpy() == _checksum(key[part]) for n, part in PARTS.items()]
        pool = self.keys.take(np.flatnonzero(np.logical_or.reduce(shares))).to_pylist()
        found = process.extract(key, pool, scorer=OSA.distance, score_cutoff=limit, limit=None)
        edits = min((int(distance) for _, distance, _ in found), default=0)
        keys = {other for other, distance, _ in found if distance == edits}
        return sorted({name for other in keys for name in self[other]}), edits

    def _look_up(self, key: str) -> tuple[str, ...]:
        start = bisect_left(self.keys, key, key=str)
        return tuple(self.names[start : bisect_right(self.keys, key, start, key=str)].to_pylist())


def _checksum(text: str) -> int:
    return crc32(text.encode())
