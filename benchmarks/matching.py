"""Matching against a generated dump of GBIF's size and layout, against pandas' read and merge."""

import csv
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from benchmarks.commands import command
from benchmarks.measure import Bench, Row, compare, measure
from zice.sources.backbone_dump import TAXON_COLUMNS

BLOCK = 100_000
SYLLABLES = pd.Series(
    [a + b + c for a in "bcdghlmnprstvx" for b in "aeiouy" for c in ("", "l", "n", "r", "s")]
)


def rows(bench: Bench) -> Iterator[Row]:
    for case, blocks, count in (("matching-small", 2, 500), ("matching", 77, 26_500)):
        dump, names = bench.scratch / f"{case}.zip", bench.scratch / f"{case}.txt"
        if not names.exists():
            write_inputs(dump, names, blocks, count)
        plain = measure(baseline, dump, names)
        with tempfile.TemporaryDirectory() as cache:
            arguments = [
                "match",
                names,
                "--backbone",
                dump,
                "--cache",
                cache,
                "--output",
                f"{cache}/out.csv",
            ]
            yield from compare(case, measure(command, *arguments), plain)
            yield from compare(f"{case}-repeat", measure(command, *arguments), plain)


def baseline(dump: Path, names: Path) -> Callable[[], object]:
    def work() -> int:
        with zipfile.ZipFile(dump).open("Taxon.tsv") as file:
            taxa = pd.read_csv(
                file, sep="\t", quoting=csv.QUOTE_NONE, usecols=list(TAXON_COLUMNS), dtype=str
            )
        taxa = taxa[taxa["kingdom"] == "Animalia"]
        found = pd.DataFrame({"canonicalName": names.read_text().splitlines()}).merge(
            taxa, how="left"
        )
        found["taxonID"] = found["acceptedNameUsageID"].fillna(found["taxonID"])
        return len(found.merge(taxa, on="taxonID", how="left").to_csv())

    return work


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
