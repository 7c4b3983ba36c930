"""Label scans with a saved model."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import Floats
from zice.config.study import STARTER
from zice.embeddings.text_tower import TextTower
from zice.errors import ZiceError
from zice.labelling.candidates import choose_candidates
from zice.labelling.captions.applying import apply_captions
from zice.labelling.judge import Judge
from zice.labelling.model import SavedModel
from zice.labelling.reader import ScanReader
from zice.labelling.scans import Scan
from zice.labelling.table import label_table
from zice.labelling.withholding import withhold_rejected
from zice.storage.cache import cache_folder

BLOCK = 64


class Labeller:
    """A model with its choice of candidates, to label any number of scans."""

    def __init__(
        self,
        reader: ScanReader,
        top: int = 5,
        within: str | None = None,
        candidates: Iterable[str] | None = None,
        reliability: float | None = None,
    ) -> None:
        self.reader, self.model = reader, reader.model
        self.reliability = self.model.reliability if reliability is None else reliability
        if top < 1 or not 0 < self.reliability < 1:
            raise ZiceError("`top` must be 1 or more, and `reliability` between 0 and 1, like 0.9.")

        def encode(prompts: Iterable[str]) -> Floats:
            return TextTower(self.model.weights, self.model.encoder, reader.cache)(prompts)

        narrowed = within is not None or candidates is not None
        chosen = choose_candidates(self.model, within, candidates, encode) if narrowed else None
        self.judge = Judge(self.model.fitted, chosen, top, self.reliability)
        self.candidates = self.judge.candidates

    def label(self, scans: list[Scan], whole: bool = False, all_figures: bool = False) -> None:
        """Read the scans, and give each figure its verdict.

        Without `all_figures`, a scan without an animal keeps only its largest plant or map.
        """
        self.reader.read(scans, whole)
        figures = [figure for scan in scans for figure in scan.figures]
        for start in range(0, len(figures), BLOCK):
            block = figures[start : start + BLOCK]
            verdicts = self.judge(np.array([figure.features for figure in block]))
            for figure, verdict in zip(block, verdicts, strict=True):
                figure.verdict = verdict
        for scan in [] if all_figures else scans:
            if len(scan.figures) > 1 and not any(one.verdict.shortlist for one in scan.figures):
                scan.figures = [replace(max(scan.figures, key=lambda one: one.box.area), number=1)]
        apply_captions(scans, self.model, self.judge, self.reader.cache)
        withhold_rejected(scans, self.model)

    def table(self, scans: list[Scan], columns: list[str]) -> pd.DataFrame:
        return label_table(scans, self.judge.species, columns)


def open_reader(model: Path | None, cache: Path | None) -> ScanReader:
    """With the starter model and the user's cache folder, unless others are given."""
    return ScanReader(SavedModel.load(model or STARTER), cache_folder(cache))
