"""The config that `zice init` writes, and its checks on the collection."""

import os
import re
import unicodedata
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from zice.config.config import Config
from zice.config.loading import LOCAL, MISNAMED, load_config
from zice.config.study import STARTER
from zice.errors import ZiceError
from zice.sources.catalogue import read_collection
from zice.sources.scans import split_page
from zice.taxonomy.backbone import Backbone, open_dump
from zice.taxonomy.best_reading import best_reading
from zice.taxonomy.matching import match_names
from zice.taxonomy.names import looks_like_a_species

DUMP = Path("backbone.zip")
HEADING = "# `zice config` prints every other setting, with its default.\n"
COMMENTS = {
    "name": "Results go to results/NAME.",
    "illustrations": "Your named plates.",
    "taxonomy": "GBIF's list of names.",
    "gbif": "The first run fetches GBIF's list of names, of about 1 GB, into the cache.",
    "cache": "Downloads and image features.",
}
NEXT = [
    "",
    "To make a model to label with:  zice run model",
    "To run the whole study as well: zice run all",
]


def write_first_config(
    plates: Path,
    columns: dict[str, str],
    decisions: list[Path],
    backbone: Path | None,
    name: str | None,
    cache: Path | None,
) -> list[str]:
    """Write ./config.yaml once it has passed the checks. Returns what to tell the user."""
    for taken in filter(os.path.lexists, [LOCAL, *MISNAMED]):
        raise ZiceError(f"{taken} exists already. Edit it, or run `zice init` in another folder.")
    if plates.is_dir() and Path.cwd().is_relative_to(plates.resolve()):
        raise ZiceError(
            "Run `zice init` from outside the folder of plates, or the results would be written "
            "into it and taken for plates."
        )
    if not backbone:
        backbone = next(filter(Path.is_file, [DUMP, plates.parent / DUMP]), None)
    given = {"path": str(plates), "columns": columns, "decisions": list(map(str, decisions))}
    settings: dict[str, Any] = {
        "name": name or _slug(plates.resolve().stem),
        "illustrations": {key: value for key, value in given.items() if value},
    }
    settings |= {"taxonomy": {"backbone": str(backbone)}} if backbone else {"gbif": {"use": "dump"}}
    settings |= {"cache": str(cache)} if cache else {}
    text = HEADING + "".join(
        f"\n# {COMMENTS[key]}\n{yaml.safe_dump({key: value}, allow_unicode=True, sort_keys=False)}"
        for key, value in settings.items()
    )
    findings = _check(load_config(settings), plates)
    with LOCAL.open("x", encoding="utf-8") as file:
        file.write(text)
    return [*findings, f"Wrote {LOCAL}.", *NEXT]


def _check(config: Config, plates: Path) -> list[str]:
    table = read_collection(config.illustrations, named=not config.illustrations.decisions)
    if table.empty:
        raise ZiceError(f"{plates} holds no plates.")
    local = table.dropna(subset="path")
    absent = local["file"][[not split_page(path)[0].is_file() for path in local["path"]]]
    if len(absent) == len(table):
        raise ZiceError(
            f"None of the files that {plates} lists was found, such as {absent.iloc[0]}. "
            "Their paths must start from the table's own folder."
        )
    lines = [f"Plates listed: {len(table):,}"]
    if remote := len(table) - len(local):
        lines.append(f"  to be fetched from their `url`: {remote:,}")
    if len(absent):
        lines.append(f"  not found: {len(absent):,}, such as {absent.iloc[0]}")
    return [*lines, *_check_names(table, config, plates)]


def _check_names(table: pd.DataFrame, config: Config, plates: Path) -> list[str]:
    """Until GBIF's list is fetched, the starter's shorter one tells names from other words."""
    dump, readings = config.taxonomy.backbone, table["readings"].explode()
    index = open_dump(dump, config.cache_folder) if dump else Backbone(STARTER / "backbone.parquet")
    found = best_reading(match_names(readings, index, suggest=False).set_axis(readings.index))
    is_species = found["species"].notna()
    is_name = (found["outcome"] != "unmatched") | found["name"].map(looks_like_a_species)
    if not is_name.any() and not config.illustrations.decisions:
        raise ZiceError(
            f"No plate in {plates} has a scientific name: the first is `{found['name'].iloc[0]}`. "
            "Give scans without names to `zice label`, which needs no config. To learn from your "
            "review of them, add `--decisions`."
        )
    known = "the backbone" if dump else "the starter model"
    lines = [f"  of a species that {known} knows: {is_species.sum():,}"]
    for title, chosen in {
        "with another name, for the run to look into": is_name & ~is_species,
        "without a scientific name": ~is_name,
    }.items():
        if chosen.any():
            example = found["name"][chosen].iloc[0] or table["file"][chosen].iloc[0]
            lines.append(f"  {title}: {chosen.sum():,}, such as {example}")
    return lines


def _slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[a-z0-9]+", plain.lower())) or "collection"
