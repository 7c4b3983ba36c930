"""Search, the review page and export as users type them, with the scans' features in the cache."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs import plates
from benchmarks.measure import Bench, Row, command, compare, measure

SCANS = (50, 1000)
EXPORTED = (1000, 100_000)  # scans
DECIDED_SHARE = 0.1


def rows(bench: Bench) -> Iterator[Row]:
    shutil.rmtree(folder := bench.scratch / "curating", ignore_errors=True)
    folder.mkdir()
    cache, labels = bench.scratch / "curating-cache", folder / "labels.csv"

    def timed(case: str, *arguments: object) -> Iterator[Row]:
        return compare(case, measure(command, *arguments))

    for count in SCANS:
        scans = plates(bench, count)
        label = ["label", *scans, "--cache", cache, "--output", labels]
        command(*label)()
        yield from timed(f"label-again-{count}", *label)
        search = ["search", *scans, "--cache", cache, "--output", folder / "found.csv"]
        yield from timed(f"search-text-{count}", *search, "--text", "owl in flight")
        yield from timed(f"search-like-{count}", *search, "--like", scans[0])
        # The first page reads each scan at a larger size, and later ones copy those pictures.
        shutil.rmtree(cache / "review", ignore_errors=True)
        for case in ("review", "review-again"):
            yield from timed(f"{case}-{count}", *label, "--review", folder / "review")

    for count in EXPORTED:
        many, decisions = repeated(labels, count)
        export = ["export", many, "--decisions", decisions, "--output", folder / "archive.zip"]
        yield from timed(f"export-{count}", *export)


def repeated(labels: Path, count: int) -> tuple[Path, Path]:
    """Labels of `count` scans with a catalogue's columns, and a curator's names for some."""
    table = pd.read_csv(labels, dtype="str")
    scans = list(table.groupby("file", sort=False).indices.values())
    rows = [scans[number % len(scans)] for number in range(count)]
    table = table.iloc[np.concatenate(rows)].reset_index(drop=True)
    numbers = pd.Series(np.repeat(range(count), list(map(len, rows)))).astype("str")
    table = table.assign(
        file="scans/" + numbers + ".jpg",
        digest=numbers.str.zfill(64),
        identifier="RMNH." + numbers,
        url="https://example.org/" + numbers + ".jpg",
        date="c. 1840",
        licence="CC0",
    )
    second = table[table["position"] == "2"].sample(frac=DECIDED_SHARE, random_state=0)
    decisions = second[["file", "digest"]].assign(
        name=second["species"],
        box=second["box"].str.replace(r"(\d+),(\d+),(\d+),", r"x\1 y\2 w\3 h", regex=True),
        identified_by="A. Curator",
        format=2,
    )
    paths = labels.with_name("many.csv"), labels.with_name("decisions.csv")
    table.to_csv(paths[0], index=False)
    decisions.to_csv(paths[1], index=False)
    return paths
