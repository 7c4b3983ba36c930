"""Rank the figures of scans by their likeness to some words or to an example."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import Floats, unit_rows
from zice.embeddings.text_tower import TextTower
from zice.errors import ZiceError
from zice.labelling.labeller import Labeller
from zice.labelling.reader import ScanReader
from zice.labelling.review import Ranking, write_review
from zice.labelling.scans import Figure, NothingRead, Scan
from zice.storage.tables import beside

logger = logging.getLogger(__name__)

ScanFigure = tuple[Scan, Figure]
TYPES = {"file": "str", "figure": int, "digest": "str", "box": "str", "rotation": int}


class Searcher:
    """A model's encoder, to search any number of times."""

    def __init__(self, reader: ScanReader) -> None:
        self.reader = reader

    def search(
        self, scans: list[Scan], text: str | None, like: list[Scan] | None, top: int, whole: bool
    ) -> Ranking:
        """By the cosine to `text`, or to the nearest figure of `like`. Ties keep their order."""
        if (text is None) == (like is None):
            raise ZiceError("Search either by `text` or by `like`.")
        if top < 1:
            raise ZiceError("`top` must be 1 or more.")
        # The query comes first, so that a mistake in it costs no encoding of an archive.
        if like is None:
            title, queries = f"“{text}”", self._words(text or "")
        else:
            title, queries = f"Like {like[0].file}", self._examples(like, whole)
        figures = read_figures(self.reader, scans, whole)
        scores = (features_of(figures) @ queries.T).max(axis=1) if figures else np.zeros(0)
        best = np.argsort(-scores, kind="stable")[:top]
        return Ranking(title, [figures[row] for row in best], scores[best].tolist())

    @cached_property
    def _encode(self) -> Callable[[list[str]], Floats]:
        model = self.reader.model
        return TextTower(model.weights, model.encoder, self.reader.cache).load()

    def _words(self, text: str) -> Floats:
        model = self.reader.model
        if not model.encoder.reads_names:
            raise ZiceError(
                f"The model in {model.folder} cannot search by text, since its encoder reads none. "
                "Search by an example image (`like`), or use the starter model."
            )
        if not any(map(str.isalnum, text)):
            raise ZiceError("The text to search for has no word in it.")
        return unit_rows(self._encode([text]))

    def _examples(self, scans: list[Scan], whole: bool) -> Floats:
        if not (figures := read_figures(self.reader, scans, whole)):
            reason = scans[0].problem or "It holds only text; `whole` compares whole scans."
            raise ZiceError(f"The example {scans[0].file} has no figure. {reason}")
        return features_of(figures)


def read_figures(reader: ScanReader, scans: list[Scan], whole: bool) -> list[ScanFigure]:
    """The figures of all scans that can be read. The others get a warning."""
    reader.read(scans, whole)
    if unread := [scan for scan in scans if scan.is_unread]:
        if len(unread) == len(scans):
            raise NothingRead(scans[0])
        first = f"{unread[0].file}: {unread[0].problem}"
        logger.warning(
            "%d of %d scans could not be read. The first is %s", len(unread), len(scans), first
        )
    return [(scan, figure) for scan in scans for figure in scan.figures]


def features_of(figures: Sequence[ScanFigure]) -> Floats:
    return np.stack([figure.features for _, figure in figures]) if figures else np.zeros((0, 0))


def figure_table(
    figures: Sequence[ScanFigure], columns: list[str], scores: Sequence[float] | None = None
) -> pd.DataFrame:
    """A row for each figure, with its place by any `scores`, then the `columns` of its record."""
    rows = [(s.file, f.number, s.digest, str(f.box), f.rotation) for s, f in figures]
    table = pd.DataFrame(rows, columns=list(TYPES)).astype(TYPES)
    if scores is not None:
        table.insert(2, "position", range(1, len(table) + 1))
        table.insert(3, "score", np.array(scores, float))
    records = pd.DataFrame([scan.record for scan, _ in figures], table.index, columns, dtype="str")
    table["caption"] = records.reindex(columns=["name"])["name"].astype("str")
    return beside(table, records.drop(columns="name", errors="ignore"))


def write_gallery(reader: ScanReader, ranking: Ranking, whole: bool, folder: Path) -> None:
    """The review page, open on the results. Only their scans are labelled for it."""
    scans = list({id(scan): scan for scan, _ in ranking.figures}.values())
    labeller = Labeller(reader)
    labeller.label(scans, whole, all_figures=True)
    # Labelling gives each scan its figures anew.
    figures = [(scan, scan.figures[figure.number - 1]) for scan, figure in ranking.figures]
    write_review(labeller, scans, folder, replace(ranking, figures=figures))
