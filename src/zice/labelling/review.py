"""The review page: a folder that opens in a browser with no server and no network."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from zice.images.reading import UnreadableImage
from zice.labelling.labeller import Labeller
from zice.labelling.review_data.answers import Answers
from zice.labelling.review_data.likeness import byte_vectors, nearest_references, references
from zice.labelling.review_data.pictures import copy_pictures, cut_name, scan_name, tile_name
from zice.labelling.scans import Figure, Scan
from zice.parallel import thread_map
from zice.progress import progress
from zice.sources.scans import printable
from zice.storage.atomic import save_text

ASSETS = Path(__file__).parent / "assets/review"


@dataclass(frozen=True)
class Ranking:
    """Figures for the page to open on, such as the results of a search."""

    title: str
    figures: list[tuple[Scan, Figure]]  # the best first
    scores: list[float]


def write_review(
    labeller: Labeller, scans: list[Scan], folder: Path, ranking: Ranking | None = None
) -> None:
    shutil.copytree(ASSETS, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    (images := folder / "images").mkdir(exist_ok=True)
    problems = _copy_scans(scans, labeller.reader.cache, images)
    shown = [scan for scan, problem in zip(scans, problems, strict=True) if not problem]
    figures = [figure for scan in shown for figure in scan.figures]

    fitted = labeller.model.fitted
    answers = Answers(labeller, [figure.verdict for figure in figures], references(fitted))
    nearest = dict(zip(map(id, figures), nearest_references(fitted, figures), strict=True))
    examples = answers.examples()
    used = answers.known.loc[sorted({*examples.values()}.union(*nearest.values()))]

    def describe(scan: Scan, figure: Figure) -> dict[str, Any]:
        return _figure(scan, figure) | answers.of(figure.verdict) | {"nearest": nearest[id(figure)]}

    data = {
        "reliability": labeller.reliability,
        "synthetic": labeller.model.synthetic,
        "scans": [
            _scan(scan) | {"figures": [describe(scan, figure) for figure in scan.figures]}
            for scan in shown
        ],
        "references": _copy_references(used, images),
        "examples": examples,
        "ranking": _ranking(ranking, figures) if ranking else None,
        "problems": [
            [s.file, problem] for s, problem in zip(scans, problems, strict=True) if problem
        ],
    }
    _save_script("DATA", data, folder / "data.js")
    _save_script("NAMES", answers.taxa.for_page(), folder / "names.js")
    _save_script("VECTORS", byte_vectors(figures), folder / "vectors.js")


def _copy_scans(scans: list[Scan], cache: Path, images: Path) -> list[str | None]:
    """Each scan's problem, which may show only now that it is read at a larger size."""

    def copy(scan: Scan) -> str | None:
        try:
            if not scan.problem:
                copy_pictures(scan, cache, images)
        except UnreadableImage as error:
            return str(error)
        return scan.problem

    return list(progress(thread_map(copy, scans), "Making the review page", len(scans), "scans"))


def _scan(scan: Scan) -> dict[str, Any]:
    return {
        "digest": scan.digest,
        "name": scan.file,
        "location": printable(Path(scan.location).absolute()),
        "size": scan.size,
        "image": scan_name(scan),
        "tile": None if scan.figures else tile_name(scan, None),
        "record": scan.record,
    }


def _figure(scan: Scan, figure: Figure) -> dict[str, Any]:
    return {
        "number": figure.number,
        "box": figure.box,
        "rotation": figure.rotation,
        "tile": tile_name(scan, figure),
        "cut": cut_name(scan, figure),
        "caption": figure.caption,
    }


def _copy_references(table: pd.DataFrame, images: Path) -> dict[int, dict[str, Any]]:
    """The starter model has no pictures of its exemplars, only their addresses."""
    table = table.reindex(columns=["taxon", "kind", "credit", "licence", "url", "thumbnail"])
    for row, thumbnail in table["thumbnail"].dropna().items():
        (images / f"reference-{row}.jpg").write_bytes(thumbnail)
    texts = table[["kind", "credit", "licence", "url"]].astype("str").fillna("")
    return texts.assign(taxon=table["taxon"], pictured=table["thumbnail"].notna()).to_dict("index")


def _ranking(ranking: Ranking, figures: list[Figure]) -> dict[str, Any]:
    """Each figure is given by its place among all figures of the page."""
    places = {id(figure): place for place, figure in enumerate(figures)}
    scored = zip(ranking.figures, ranking.scores, strict=True)
    return {
        "title": ranking.title,
        "scores": [[places[id(f)], float(score)] for (_, f), score in scored if id(f) in places],
    }


def _save_script(name: str, value: object, path: Path) -> None:
    """A page that is opened from a folder can load scripts, but not JSON."""
    save_text(f"const {name} = {json.dumps(value, separators=(',', ':'))};\n", path)
