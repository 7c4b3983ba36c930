"""Index what GBIF's match API knows of all the names that a run will meet."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pyarrow as pa

from zice.config.data import Collection
from zice.config.live import Gbif, Inaturalist2018, NetworkSettings
from zice.errors import ZiceError
from zice.sources.catalogue import read_collection
from zice.sources.gbif import look_up
from zice.sources.inaturalist2018 import animal_categories
from zice.taxonomy.backbone import COLUMNS, write_backbone
from zice.taxonomy.corrections import EXCLUDE, read_corrections
from zice.taxonomy.names import parse_name, readings


def run(
    catalogues: list[Path],
    settings: Gbif,
    network: NetworkSettings,
    backbone: Path,
    photographs: Collection | None = None,
    corrections: Path | None = None,
    inaturalist2018: Inaturalist2018 | None = None,
    text_folder: Path | None = None,
    text_exclude: list[str] | None = None,
) -> None:
    """The photographs' catalogue waits for this index, so their names are read at the source."""
    tables = [*map(pd.read_parquet, catalogues), read_collection(photographs or Collection())]
    texts = {text for table in tables for options in table["readings"] for text in options}
    if corrections:
        texts |= {
            name for name in read_corrections(corrections).values() if name.lower() != EXCLUDE
        }
    if text_folder:
        epithets = {word for text in texts for word in parse_name(text).words[1:]}
        texts |= set(_mentions(text_folder, text_exclude or [], epithets))
    if inaturalist2018:
        as_cached = network.model_copy(update={"refresh": None})
        texts |= set(animal_categories(inaturalist2018, as_cached).values())

    names = (name for text in texts for name in readings(text))
    # The reply on a binomial holds its genus, so an unlikely genus needs no request of its own.
    asked = (name for name in names if name.likely or len(name.words) > 1)
    spellings = {spelling for name in asked for spelling in name.spellings()}
    rows, version = look_up(spellings, settings, network)
    if not rows:
        raise ZiceError(
            f"GBIF knows none of {len(spellings)} names as an animal. Is `gbif.checklist` right?"
        )
    schema = pa.schema((column, pa.string()) for column in COLUMNS)
    write_backbone([pa.Table.from_pylist(rows, schema).sort_by("id")], version, backbone)


def _mentions(folder: Path, exclude: list[str], epithets: set[str]) -> Iterator[str]:
    """Word pairs that may be one of our species in another genus; all pairs would be millions."""
    # Imported late: gensim takes a second.
    from zice.embeddings.corpus import paragraphs, text_files

    for file in text_files(folder, exclude):
        for words in paragraphs(file):
            for first, second in pairwise(words):
                if first[0].isupper() and second.lower() in epithets:
                    yield f"{first} {second}".capitalize()
