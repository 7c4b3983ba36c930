"""The iNaturalist 2018 data set: its annotations, and photographs from a folder or its archive."""

import gzip
import json
import re
import tarfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pandas as pd

from zice.config.live import Inaturalist2018, NetworkSettings
from zice.errors import ZiceError
from zice.net.download import cache_path, is_fresh
from zice.net.file_checks import ARCHIVE_DAMAGE, GZIP, expect
from zice.net.large_files import fetch_large, open_remote
from zice.storage.atomic import atomic, save_text

IMAGES = "train_val2018"
# Only a name of this form is joined to the user's folder, so that none can lead out of it.
FILE_NAME = re.compile(rf"{IMAGES}/\w[\w ]*/\d+/[\w-]+\.\w+")
ADVICE = "See `inaturalist2018.url` and `inaturalist2018.md5`, or give `inaturalist2018.path`."
TERMS = "iNaturalist 2018: non-commercial research only, not to be passed on"


def animal_categories(settings: Inaturalist2018, network: NetworkSettings) -> dict[int, str]:
    """The real names; those in the annotation files are scrambled."""
    with _annotations("categories.json", settings, network) as categories:
        return {
            entry["id"]: entry["name"] for entry in categories if entry["kingdom"] == "Animalia"
        }


def list_photographs(
    species: Mapping[int, str], settings: Inaturalist2018, network: NetworkSettings
) -> pd.DataFrame:
    """At most `per_species` photographs on disk for each species; `species` is by category."""
    rows = [
        row
        for name in ("train2018.json", "val2018.json")
        for row in _annotated(name, species, settings, network)
    ]
    table = pd.DataFrame(rows, columns=["file", "name", "credit", "licence"], dtype="str")
    table = table.assign(source="iNaturalist 2018").sort_values("file")
    if table.empty:
        return table
    if settings.path and settings.path.is_dir():
        root = settings.path if (settings.path / IMAGES).is_dir() else settings.path.parent
        table = table[[(root / file).is_file() for file in table["file"]]]
        table = table.groupby("name").head(settings.per_species)
        paths = [root / file for file in table["file"]]
    else:
        table = table.groupby("name").head(settings.per_species)
        try:
            paths = _extract(list(table["file"]), settings, network)
        except ARCHIVE_DAMAGE as error:
            raise ZiceError(f"{settings.path or IMAGES} is damaged or cut off: {error}") from error
    if not any(path.is_file() for path in paths):
        raise ZiceError(
            f"{settings.path or settings.url} holds none of the wanted photographs, such as "
            f"{rows[0][0]}. {ADVICE}"
        )
    return table.assign(path=list(map(str, paths)))


def _annotated(
    name: str, species: Mapping[int, str], settings: Inaturalist2018, network: NetworkSettings
) -> Iterator[tuple[str, str, str | None, str]]:
    with _annotations(name, settings, network) as data:
        licences = {entry["id"]: entry["name"] for entry in data["licenses"]}
        categories = {entry["image_id"]: entry["category_id"] for entry in data["annotations"]}
        for image in data["images"]:
            if (category := categories.get(image["id"], -1)) in species:
                if not FILE_NAME.fullmatch(file := image["file_name"]):
                    raise ValueError(f"`{file}` is no path within {IMAGES}")
                licence = f"{licences.get(image['license'], 'Unknown')}; {TERMS}"
                yield file, species[category], image["rights_holder"], licence


@contextmanager
def _annotations(name: str, settings: Inaturalist2018, network: NetworkSettings) -> Iterator[Any]:
    """A JSON file in the user's folder, or else from its download. Explains a wrong layout."""
    try:
        if settings.path and (settings.path / name).is_file():
            yield json.loads((settings.path / name).read_bytes())
            return
        check = expect(GZIP, md5=settings.md5.get(f"{name}.tar.gz"))
        archive = fetch_large(f"{settings.url}/{name}.tar.gz", network, check, ADVICE)
        with archive.open("rb") as file:
            found = [read() for path, read in _members(file) if PurePosixPath(path).name == name]
        yield json.loads(found[0])
    except (LookupError, TypeError, ValueError, *ARCHIVE_DAMAGE) as error:
        raise ZiceError(f"{name} is not laid out as iNaturalist 2018's is: {error!r}") from error


def _extract(files: list[str], settings: Inaturalist2018, network: NetworkSettings) -> list[Path]:
    """Read the archive only if a file is missing, and only as far as the last that is."""
    url = f"{settings.url}/{IMAGES}.tar.gz"
    paths = {file: cache_path(f"{settings.path or url}#{file}", network) for file in files}
    missing = {
        file
        for file, path in paths.items()
        if not (is_fresh(path, network) or is_fresh(path.with_suffix(".absent"), network))
    }
    if missing:
        with settings.path.open("rb") if settings.path else open_remote(url, network, ADVICE) as f:
            for file, read in _members(f):
                if file in missing:
                    with atomic(paths[file]) as scratch:
                        scratch.write_bytes(read())
                    missing.remove(file)
                if not missing:
                    break
    # Or one file that the archive lacks would cost 120 GB on every run.
    for file in missing:
        save_text("", paths[file].with_suffix(".absent"))
    return list(paths.values())


def _members(file: IO[bytes]) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """The plain files of a gzipped tar, in one pass. Links are never followed."""
    # Unlike tarfile's own reader, gzip's notices an archive that ends early.
    with gzip.open(file) as unzipped, tarfile.open(fileobj=unzipped, mode="r|") as archive:
        for member in archive:
            if member.isfile() and (content := archive.extractfile(member)):
                yield member.name.removeprefix("./"), content.read
