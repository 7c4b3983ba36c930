"""Read GloVe and word2vec files, and look species up in them."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from gensim.utils import open as open_any

from zice.arrays import Floats, unit_rows
from zice.errors import ZiceError
from zice.storage.artifacts import load_matrix

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def token(name: str) -> str:
    """One spelling for a name, whatever its case and whatever joins its words."""
    return re.sub(r"[\s_-]+", "_", name.strip()).casefold()


def read_vectors(path: Path) -> KeyedVectors:
    """Text with or without a header line, or word2vec's binary form (`.bin`); gzipped or not.

    An NPY file is read as the workflow's own trained vectors.
    """
    if path.suffix == ".npy":
        matrix, rows = load_matrix(path)
        return _keyed(dict(zip(rows["token"], matrix, strict=True)), matrix.shape[1])
    try:
        if ".bin" in path.suffixes:
            return KeyedVectors.load_word2vec_format(path, binary=True, unicode_errors="replace")
        with open_any(path, encoding="utf-8-sig", errors="replace") as file:
            return _read_text(line for line in file if line.strip())
    except (ValueError, EOFError, OSError) as error:
        raise ZiceError(f"{path} cannot be read as word vectors: {error}") from error


def species_vectors(vectors: KeyedVectors, names: Mapping[str, list[str]]) -> Floats:
    """A unit row for each species: the mean over those of its names that have a vector."""
    wanted = {token(name) for spellings in names.values() for name in spellings}
    rows: dict[str, list[int]] = {}
    for row, word in enumerate(vectors.index_to_key):
        if (key := token(word)) in wanted:
            rows.setdefault(key, []).append(row)
    result = np.zeros((len(names), vectors.vector_size), np.float32)
    for position, spellings in enumerate(names.values()):
        found = [row for key in sorted(set(map(token, spellings))) for row in rows.get(key, [])]
        result[position] = unit_rows(vectors.vectors[found]).sum(axis=0)
    return unit_rows(result)


def _read_text(lines: Iterable[str]) -> KeyedVectors:
    # gensim's own reader stops at the first token that holds a space.
    lines = iter(lines)
    first = list(islice(lines, 100))
    if first and re.fullmatch(r"\d+\s+\d+", first[0].strip()):
        dimensions = int(first.pop(0).split()[1])
    else:
        dimensions = min(map(_trailing_numbers, first), default=0)
    if not dimensions:
        raise ValueError("its lines do not end in numbers")
    found = {}
    for line in chain(first, lines):
        word, *numbers = line.rsplit(maxsplit=dimensions)
        if len(numbers) != dimensions:
            raise ValueError(f"`{word}` has {len(numbers)} numbers, not {dimensions}")
        found[word] = np.array(numbers, np.float32)
    return _keyed(found, dimensions)


def _keyed(found: dict[str, Floats], dimensions: int) -> KeyedVectors:
    vectors = KeyedVectors(dimensions)
    vectors.add_vectors(list(found), list(found.values()))
    return vectors


def _trailing_numbers(line: str) -> int:
    fields = line.split()[:0:-1]
    return next((n for n, field in enumerate(fields) if not NUMBER.fullmatch(field)), len(fields))
