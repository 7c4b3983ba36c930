"""Label scans with a saved model."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from tqdm import tqdm

from zice.arrays import Floats, unit_rows
from zice.errors import ZiceError
from zice.evaluation.safe import NO_ANSWER, Guesses
from zice.images.reading import UnreadableImage, page_locations, read_image
from zice.images.views import BLANK, is_blank
from zice.labelling.candidates import choose_candidates
from zice.labelling.model import SavedModel
from zice.models.tree.final import familiarity
from zice.models.tree.terms import embed
from zice.ranks import LEVELS, LINEAGE
from zice.sources.scans import printable, walk
from zice.taxonomy.tree import lineage_codes

SAFE_COLUMNS = ["safe_rank", "safe_taxon", "safe_probability"]
LABEL_COLUMNS = [
    "file",
    "position",
    "species",
    "probability",
    *LINEAGE,
    *SAFE_COLUMNS,
    "problem",
    "english",
]
BLOCK = 64

PathLike = str | os.PathLike[str]


@dataclass
class Scan:
    """The result for one scan: a shortlist and perhaps a safe answer, or a problem."""

    location: str
    problem: str | None = None
    features: Floats | None = None  # of unit length
    shortlist: list[int] = field(default_factory=list)  # rows of the candidates' table
    probabilities: list[float] = field(default_factory=list)
    safe_rank: str | None = None
    safe_taxon: str | None = None
    safe_probability: float | None = None

    def rows(self) -> Iterator[tuple[object, ...]]:
        """`file, position, probability`, the candidate's row, `SAFE_COLUMNS` and `problem`."""
        file = printable(self.location)
        verdict = (self.safe_rank, self.safe_taxon, self.safe_probability, self.problem)
        if self.problem:
            yield file, None, None, -1, *verdict
        for position, entry in enumerate(zip(self.probabilities, self.shortlist, strict=True), 1):
            yield file, position, *entry, *verdict


def find_scans(given: PathLike | Iterable[PathLike], skip: Iterable[Path] = ()) -> list[str]:
    """The location of each page of each file, in folders too, less whatever is under `skip`."""
    paths = [Path(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)]
    skipped = [_resolve(path) for path in skip]
    files = {
        file.absolute(): file
        for path in paths
        for file in (walk(path) if path.is_dir() else [path])
    }
    files = {k: f for k, f in files.items() if not any(map(_resolve(f).is_relative_to, skipped))}
    if not any(map(os.path.lexists, files)):
        raise ZiceError(f"No file was found at {', '.join(map(printable, paths))}.")
    return [location for file in files.values() for location in page_locations(file)]


def _resolve(path: Path) -> Path:
    """Unlike `Path.resolve`, this accepts a link that leads in a circle."""
    return Path(os.path.realpath(path))


class Labeller:
    """Loads a model once, to label any number of scans."""

    def __init__(
        self,
        model: PathLike,
        top: int = 5,
        within: str | None = None,
        candidates: Iterable[str] | None = None,
        reliability: float | None = None,
    ) -> None:
        self.model = SavedModel.load(Path(model))
        self.top = top
        self.reliability = self.model.reliability if reliability is None else reliability
        if top < 1 or not 0 < self.reliability < 1:
            raise ZiceError("`top` must be 1 or more, and `reliability` between 0 and 1, like 0.9.")
        fitted = self.model.fitted
        self.candidates = choose_candidates(fitted, self.model.backbone, within, candidates)
        known = fitted.taxa["species"].notna().sum()
        self._lineages = lineage_codes(fitted.taxa)[:known]
        self._prototypes = fitted.prototypes.astype(np.float64).T
        self._plates = fitted.exemplars[: fitted.plates].astype(np.float32)

        # Last, because importing torch takes seconds that a mistyped option should not cost.
        from zice.images.encoders import ImageEncoder

        self._encoder = ImageEncoder(self.model.weights, self.model.encoder)

    def scans(self, locations: list[str]) -> Iterator[Scan]:
        stream = self._encoder.map(_load, locations)
        results = iter(tqdm(stream, "Labelling", len(locations), disable=None, unit="scan"))
        while block := list(islice(results, BLOCK)):
            read = [(encoded.features[0], scan) for encoded, scan in block if encoded]
            if read:
                self._judge(np.stack([row for row, _ in read]), [scan for _, scan in read])
            yield from (scan for _, scan in block)

    def table(self, scans: Iterable[Scan]) -> pd.DataFrame:
        """A row of `LABEL_COLUMNS` for each candidate of each scan, or one for its problem."""
        rows = [row for scan in scans for row in scan.rows()]
        columns = ["file", "position", "probability", "row", *SAFE_COLUMNS, "problem"]
        table = pd.DataFrame(rows, columns=columns)
        table = table.join(self.candidates.table.reset_index(drop=True), on="row")
        numbers = {"position": "Int64", "probability": "float", "safe_probability": "float"}
        types = dict.fromkeys(LABEL_COLUMNS, "str") | numbers
        return table[LABEL_COLUMNS].astype(types)

    def _judge(self, features: Floats, scans: list[Scan]) -> None:
        fitted, features = self.model.fitted, unit_rows(features.astype(np.float32))
        scores = embed(fitted.whiten, features) @ self._prototypes
        # The safe answer always comes from the known species, as it did in calibration. A short
        # list of candidates would make any scan look certain.
        guesses = Guesses.of(scores[:, : len(self._lineages)], self._lineages)
        probabilities = fitted.calibration.probability(guesses)
        familiar = familiarity(features, self._plates, fitted.decoys) >= fitted.min_familiarity
        levels = fitted.calibration.safe_levels(guesses, self.reliability)
        members = guesses.members(levels, self._lineages)
        for number, (scan, level) in enumerate(zip(scans, levels, strict=True)):
            scan.features = features[number]
            scan.shortlist, scan.probabilities = self.candidates.shortlist(scores[number], self.top)
            allowed = (level, guesses.taxa[number, level]) in self.candidates.covered
            if level != NO_ANSWER and familiar[number] and allowed:
                scan.safe_rank = LEVELS[level]
                scan.safe_taxon = fitted.taxa[LEVELS[level]].iloc[members[number]]
                scan.safe_probability = float(probabilities[number, level])


def _load(location: str) -> tuple[Image.Image | None, Scan]:
    try:
        image = read_image(location)
    except UnreadableImage as error:
        return None, Scan(location, str(error))
    if is_blank(image):
        return None, Scan(location, BLANK)
    return image, Scan(location)


def label(
    scans: PathLike | Iterable[PathLike],
    model: PathLike,
    *,
    top: int = 5,
    within: str | None = None,
    candidates: Iterable[str] | None = None,
    reliability: float | None = None,
) -> pd.DataFrame:
    """A ranked shortlist and a safe answer for each scan, with the columns of the label CSV.

    `scans` are files or folders. `within` opens or narrows the candidates to a taxon of the
    backbone, and `candidates` are names. `reliability` defaults to the model's, usually 0.9.
    """
    if isinstance(candidates, str | os.PathLike):
        raise ZiceError("`candidates` takes a list of names, not one name or a file.")
    locations = find_scans(scans)
    labeller = Labeller(model, top, within, candidates, reliability)
    return labeller.table(labeller.scans(locations))
