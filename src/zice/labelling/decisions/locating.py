"""Find decided scans on disk by their content."""

import mimetypes
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

import pandas as pd

from zice.labelling.decisions.acts import OPINIONS, Act, Place
from zice.labelling.decisions.merging import in_force
from zice.labelling.decisions.reading import read_acts
from zice.sources.catalogue import locate, plain_path
from zice.sources.digests import image_digests
from zice.sources.scans import Location, printable, walk
from zice.storage.cache import file_digests


def last_seen(acts: Sequence[Act], cache: Path) -> dict[Act, tuple[str, str | None]]:
    """Each act's own `file`, and the digest of what lies there now. Of several, the right one."""
    by_table = defaultdict(list)
    for place in {place for act in acts for place in act.places}:
        by_table[Path(place.table)].append(place)
    paths: dict[Place, str] = {}
    for table, places in by_table.items():
        files = pd.DataFrame({"file": [place.file for place in places]})
        found = locate(files, table, table.parent)["path"].fillna(files["file"])
        paths |= zip(places, found, strict=True)
    digests = dict(zip(paths, image_digests(paths.values(), cache), strict=True))
    best = {
        act: max(sorted(act.places), key=lambda p: (digests[p] == act.digest, bool(digests[p])))
        for act in acts
    }
    return {act: (paths[place], digests[place]) for act, place in best.items()}


def locate_scans(
    seen: dict[Act, tuple[str, str | None]], folders: Iterable[Path], cache: Path
) -> dict[str, str]:
    """A location for each digest that is found where it was, or else anywhere under `folders`."""
    found = {digest: place for place, digest in seen.values() if digest}
    missing = {
        act.digest: Location.parse(plain_path(act.place.file))
        for act in seen
        if act.digest and act.digest not in found
    }
    places = dict.fromkeys(folders if missing else [])
    files = [file for place in places for file in (walk(place) if place.is_dir() else [place])]
    # A folder may hold much else, so files of the same name are read first, then of the same type.
    for trait in (
        lambda name: PurePosixPath(name).name,
        lambda name: mimetypes.guess_type(name)[0],
    ):
        wanted = {trait(was.file) for digest, was in missing.items() if digest not in found}
        likely = [file for file in files if trait(plain_path(printable(file))) in wanted]
        by_content = dict(zip(file_digests(likely, cache), likely, strict=True))
        for digest in missing.keys() - found.keys():
            content, _, page = digest.partition("-")
            if content in by_content:
                number = int(page) if page.isdecimal() else missing[digest].page
                found[digest] = str(Location(printable(by_content[content]), number))
    return found


def searched_folders(tables: Iterable[Path], folders: Iterable[Path]) -> list[Path]:
    return [*folders, *(table.parent for table in tables)]


def decided_files(tables: list[Path], folders: list[Path], cache: Path) -> list[Path]:
    """The tables, and the files that hold their scans, or lie in their places."""
    seen = last_seen(
        [act for act in in_force(read_acts(tables)) if act.decision in OPINIONS], cache
    )
    found = locate_scans(seen, searched_folders(tables, folders), cache)
    return [*tables, *sorted({Location.parse(place).path for place in found.values()})]
