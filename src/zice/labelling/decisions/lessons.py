"""What a model may learn from decisions: the very images that people saw, with what they said."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pandas as pd

from zice.images.boxes import Box
from zice.images.reading import UnreadableImage, image_size
from zice.labelling.decisions import to_check
from zice.labelling.decisions.acts import DROPPED, NAMINGS, OPINIONS, SKIPPED, Act
from zice.labelling.decisions.figures import DecidedFigure, decided_figures
from zice.labelling.decisions.locating import last_seen, locate_scans, searched_folders
from zice.labelling.decisions.merging import in_force
from zice.labelling.decisions.reading import read_acts
from zice.labelling.decisions.taxa import with_lineages
from zice.labelling.decisions.to_check import Problem
from zice.sources.digests import image_digests
from zice.sources.scans import region_location
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.homonyms import SEPARATOR, with_rank

COLUMNS = ["path", "decision", "name", "rank", "above"]


def lessons(
    tables: list[Path], folders: list[Path], backbone: Backbone, cache: Path
) -> tuple[pd.DataFrame, list[Problem]]:
    """A row of `COLUMNS` and `digest` for each agreed name or rejection, and what is left out."""
    acts = [act for act in in_force(read_acts(tables)) if act.decision != SKIPPED]
    acts = with_lineages(acts, backbone)
    seen = last_seen(acts, cache)
    opinions = {act: place for act, place in seen.items() if act.decision in OPINIONS}
    found = locate_scans(opinions, searched_folders(tables, folders), cache)
    scans = defaultdict(list)
    for act, (place, digest) in seen.items():
        scans[act.digest or digest or place].append(act)

    rows: list[tuple[str, ...]] = []
    problems = []
    for digest, own in scans.items():
        figures, whole = decided_figures(own, [])
        problems += [Problem.of(to_check.NOT_ONE_FIGURE, whole)] if whole else []
        if digest not in found:
            is_replaced = any(seen[act][1] for act in own)
            cause = to_check.REPLACED if is_replaced else to_check.NOT_FOUND
            problems += to_check.of_each(cause, figures)
            continue
        problems += to_check.conflicts(figures)
        for figure in figures:
            rows += [
                (_as_seen(found[digest], figure), act.decision, act.name, act.rank, _above(act))
                for act in _agreed(figure)
            ]
    table = pd.DataFrame(rows, columns=COLUMNS, dtype="str")
    table["digest"] = pd.Series(image_digests(table["path"], cache), dtype="str")
    return table.sort_values(["digest", *COLUMNS], ignore_index=True), problems


def named_plates(table: pd.DataFrame) -> pd.DataFrame:
    """The `lessons` that name a figure, as a listing of `path, file, name, decided_lineage`."""
    named = table[table["decision"].isin(NAMINGS)].reset_index(drop=True)
    names = pd.Series(map(with_rank, named["name"], named["rank"], strict=True), dtype="str")
    # A dataset is deposited with its `file`, so the digest stands in for the library's folders.
    places = zip(named["digest"], named["path"], strict=True)
    files = pd.Series([f"{digest[:12]}/{Path(path).name}" for digest, path in places], dtype="str")
    return named[["path"]].assign(file=files, name=names, decided_lineage=named["above"])


def _agreed(figure: DecidedFigure) -> Iterator[Act]:
    merged = figure.merged
    for act in [] if merged.conflict else merged.standing:
        if act is merged.current or act.decision not in (*NAMINGS, DROPPED):
            yield act


def _above(act: Act) -> str:
    return SEPARATOR.join(act.above)


def _as_seen(location: str, figure: DecidedFigure) -> str:
    """A whole upright scan keeps its own digest, by which a collection may know it already."""
    if figure.box is None:
        return location
    with suppress(UnreadableImage):  # the dataset gives the reason
        if not figure.rotation and figure.box == Box(0, 0, *image_size(location)):
            return location
    return region_location(location, figure.box, figure.rotation)
