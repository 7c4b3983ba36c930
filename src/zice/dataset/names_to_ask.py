"""All the names that a run will meet, for a service that is asked one name at a time."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from zice.config.data import Collection
from zice.config.live import Inaturalist2018, NetworkSettings
from zice.sources.catalogue import read_collection
from zice.sources.inaturalist2018 import animal_categories
from zice.taxonomy.corrections import EXCLUDE, read_corrections
from zice.taxonomy.names import parse_name, readings


class OtherNames(BaseModel):
    """Where names occur outside the catalogues. The photographs' catalogue needs the answers."""

    photographs: Collection = Collection()
    corrections: Path | None = None
    inaturalist2018: Inaturalist2018 | None = None
    text_folder: Path | None = None
    text_exclude: list[str] = []


def spellings_to_ask(
    catalogues: list[Path], others: OtherNames, network: NetworkSettings
) -> set[str]:
    tables = [*map(pd.read_parquet, catalogues), *map(read_collection, others.photographs.parts)]
    texts = {text for table in tables for options in table["readings"] for text in options}
    if others.corrections:
        corrected = read_corrections(others.corrections).values()
        texts |= {name for name in corrected if name.lower() != EXCLUDE}
    if others.text_folder:
        epithets = {word for text in texts for word in parse_name(text).words[1:]}
        texts |= set(_mentions(others.text_folder, others.text_exclude, epithets))
    if others.inaturalist2018:
        as_cached = network.model_copy(update={"refresh": None})
        texts |= set(animal_categories(others.inaturalist2018, as_cached).values())

    names = (name for text in texts for name in readings(text))
    # The reply on a binomial holds its genus, so an unlikely genus needs no request of its own.
    asked = (name for name in names if name.likely or len(name.words) > 1)
    return {spelling for name in asked for spelling in name.spellings()}


def _mentions(folder: Path, exclude: list[str], epithets: set[str]) -> Iterator[str]:
    """Word pairs that may be one of our species in another genus; all pairs would be millions."""
    # Imported late: gensim takes a second.
    from zice.embeddings.corpus import paragraphs, text_files

    for file in text_files(folder, exclude):
        for words in paragraphs(file):
            for first, second in pairwise(words):
                if first[0].isupper() and second.lower() in epithets:
                    yield f"{first} {second}".capitalize()
