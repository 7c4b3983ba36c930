"""`zice match` on a generated dump of GBIF's size and layout, against pandas' read and merge.

Both sides are timed from a cold start to their CSV file. pandas suggests nothing, so only the
cases that end in `-suggestions` do more work than their baseline.
"""

import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from benchmarks.measure import Bench, Measured, Row, command, compare, measure, paired
from zice.taxonomy.backbone import open_dump

BLOCK = 100_000
SYLLABLES = pd.Series(
    [a + b + c for a in "bcdghlmnprstvx" for b in "aeiouy" for c in ("", "l", "n", "r", "s")]
)


def rows(bench: Bench) -> Iterator[Row]:
    for case, blocks, count in (("matching-small", 2, 500), ("matching", 77, 26_500)):
        dump, names = bench.scratch / f"{case}.zip", bench.scratch / f"{case}.txt"
        if not names.exists():
            write_inputs(dump, names, blocks, count)
        yield from _against_pandas(bench, case, names, dump)
    if (real := bench.data / "taxonomy/backbone.zip").exists():
        yield from _old_names(real)


def _against_pandas(bench: Bench, case: str, names: Path, dump: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        first = partial(_ours, names, dump, "--no-suggestions")
        plain = partial(measure, baseline, names, dump, Path(folder, "pandas.csv"))
        ours, theirs = paired(bench, first, partial(plain, "c"))
        yield from compare(case, ours, theirs)
        yield from compare(f"{case}-suggestions", _ours(names, dump), theirs)
        yield from compare(f"{case}-pyarrow", *paired(bench, first, partial(plain, "pyarrow")))

        again = (
            partial(first, cache=folder),
            partial(plain, "pyarrow", Path(folder, "kept.parquet")),
        )
        for fill_cache in again:
            fill_cache()
        yield from compare(f"{case}-repeat", *paired(bench, *again))


def _old_names(dump: Path) -> Iterator[Row]:
    """Real epithets under other real genera. Many species share them, unlike generated ones."""
    with tempfile.TemporaryDirectory() as folder:
        species = open_dump(dump, Path(folder)).species(pc.scalar(True))["species"]
        for count in (10, 10_000):
            genera, epithets = (species.sample(count, random_state=n).str.split() for n in (0, 1))
            names = Path(folder, "names.txt")
            names.write_text("\n".join(genera.str[0] + " " + epithets.str[1].to_numpy()))
            yield from compare(f"old-names-{count}", _ours(names, dump, cache=folder))


def _ours(names: Path, dump: Path, *options: str, cache: str = "") -> Measured:
    with tempfile.TemporaryDirectory() as empty:
        places = ["--backbone", dump, "--cache", cache or empty, "--output", Path(empty, "out.csv")]
        return measure(command, "match", names, *places, *options)


def baseline(*arguments: object) -> Callable[[], object]:
    script = Path(__file__).with_name("pandas_match.py")
    return lambda: subprocess.run([sys.executable, script, *map(str, arguments)], check=True)


def write_inputs(dump: Path, names: Path, blocks: int, count: int) -> None:
    """Three rows in five are animals and a third are synonyms. A third of the names miss."""
    random, wanted = np.random.default_rng(0), []
    with (
        zipfile.ZipFile(dump, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
        archive.open("Taxon.tsv", "w", force_zip64=True) as file,
    ):
        for block in range(blocks):
            table = _block(block, random)
            wanted += (
                table.query("kingdom == 'Animalia'")["canonicalName"]
                .sample(count // blocks + 1, random_state=0)
                .tolist()
            )
            options = arrow_csv.WriteOptions(
                include_header=False, delimiter="\t", quoting_style="none"
            )
            file.write(b"" if block else "\t".join(table).encode() + b"\n")
            sink = pa.BufferOutputStream()
            arrow_csv.write_csv(pa.Table.from_pandas(table), sink, options)
            file.write(sink.getvalue())
    names.write_text("\n".join(name + "a" * (n % 3 == 0) for n, name in enumerate(wanted[:count])))


def _block(block: int, random: np.random.Generator) -> pd.DataFrame:
    def words(distinct: int, ending: str) -> pd.Series:
        parts = (
            SYLLABLES[random.integers(len(SYLLABLES), size=distinct)].to_numpy() for _ in range(3)
        )
        return pd.Series(sum(parts, np.array("", object)) + ending)[
            np.arange(BLOCK) * distinct // BLOCK
        ].reset_index(drop=True)

    ids = pd.Series(np.arange(BLOCK) + block * BLOCK)
    genus, epithet, is_synonym = words(8000, "us").str.capitalize(), words(BLOCK, "i"), ids % 3 == 2
    author = words(30_000, ", 1858").str.capitalize()
    columns = {
        "taxonID": ids,
        "datasetID": "7ddf754f-d193-4cc9-b351-99906754a03b",
        "parentNameUsageID": ids // 12,
        "acceptedNameUsageID": (ids - 1).astype("str").where(is_synonym),
        "originalNameUsageID": None,
        "scientificName": genus + " " + epithet + " " + author,
        "scientificNameAuthorship": author,
        "canonicalName": genus + " " + epithet,
        "genericName": genus,
        "specificEpithet": epithet,
        "infraspecificEpithet": None,
        "taxonRank": "species",
        "nameAccordingTo": None,
        "namePublishedIn": (
            ("Proceedings of the Zoological Society of " + author + ", pages 12-34").where(
                ids % 2 == 0
            )
        ),
        "taxonomicStatus": np.where(is_synonym, "synonym", "accepted"),
        "nomenclaturalStatus": None,
        "taxonRemarks": None,
        "kingdom": np.where(ids // 500 % 5 < 3, "Animalia", "Plantae"),
    }
    higher = {
        "phylum": (1, "a"),
        "class": (4, "ia"),
        "order": (20, "ptera"),
        "family": (400, "idae"),
    }
    lineage = {rank: words(*shape).str.capitalize() for rank, shape in higher.items()}
    return pd.DataFrame(columns | lineage | {"genus": genus}).astype("str")
