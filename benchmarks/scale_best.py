"""`best` and the search for mislabelled plates at ten times ZICE's size, which take the longest."""

from collections.abc import Iterator

from benchmarks.measure import Bench, Row
from benchmarks.scale import OF_BEST, TABLES, timed


def rows(bench: Bench) -> Iterator[Row]:
    yield from timed(bench, 10, TABLES + OF_BEST)
