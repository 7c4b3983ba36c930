"""Label scans with a saved model."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import platformdirs
from PIL import Image
from tqdm import tqdm

from zice.arrays import Floats, unit_rows
from zice.config.study import STARTER
from zice.embeddings.text_tower import TextTower
from zice.errors import ZiceError
from zice.images.reading import UnreadableImage, page_locations, read_image
from zice.images.views import BLANK, is_blank
from zice.labelling.candidates import choose_candidates
from zice.labelling.judge import Judge, Verdict
from zice.labelling.model import SavedModel
from zice.labelling.old_names.captions import checked, joined_catalogues, meanings, read_catalogue
from zice.ranks import LINEAGE
from zice.sources.scans import printable, walk
from zice.storage.tables import TABLE_SUFFIXES, NoHeader, beside

SAFE_COLUMNS = ["safe_rank", "safe_taxon", "safe_probability"]
VERDICT_COLUMNS = [*SAFE_COLUMNS, "content", "withheld", "caption_species"]
LABEL_COLUMNS = [
    *("file", "position", "species", "probability", *LINEAGE),
    *(*SAFE_COLUMNS, "problem", "english", "content", "withheld"),
    *("caption", "caption_species"),
]
BLOCK = 64
PathLike = str | os.PathLike[str]


@dataclass
class Scan:
    """The result for one scan: a verdict, or a problem."""

    location: str
    problem: str | None = None
    features: Floats | None = None  # of unit length
    verdict: Verdict = field(default_factory=Verdict)
    caption: str | None = None  # the name that came with it

    def rows(self) -> Iterator[dict[str, object]]:
        """Its own label columns for each candidate, with that candidate's `row`."""
        verdict = self.verdict
        shared = {"file": printable(self.location), "problem": self.problem}
        shared |= {column: getattr(verdict, column) for column in VERDICT_COLUMNS}
        if not verdict.shortlist:
            yield {**shared, "row": -1, "position": None, "probability": None}
        entries = zip(verdict.shortlist, verdict.probabilities, strict=True)
        for position, (row, probability) in enumerate(entries, 1):
            yield {**shared, "row": row, "position": position, "probability": probability}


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


def find_captioned(
    given: PathLike | Iterable[PathLike], skip: Iterable[Path] = ()
) -> tuple[list[str], pd.DataFrame]:
    """As `find_scans`, where a table stands for the scans that it lists; and those tables' rows."""
    paths = [Path(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)]
    tables = {}
    for path in paths:
        if path.suffix.lower() in TABLE_SUFFIXES and path.is_file():
            try:
                tables[path] = read_catalogue(path)
            except NoHeader:
                # Among scans, as from `scans/*`, it is one more file that is no image.
                if len(paths) == 1:
                    raise
    catalogue = joined_catalogues(tables.values())
    others = [path for path in paths if path not in tables]
    found = find_scans(others, skip) if others or not tables else []
    listed = {_resolve(Path(location)) for location in catalogue.index}
    locations = [*catalogue.index, *(f for f in found if _resolve(Path(f)) not in listed)]
    if not locations:
        raise ZiceError(f"{printable(paths[0])} lists no scan.")
    return locations, catalogue


def _resolve(path: Path) -> Path:
    """Unlike `Path.resolve`, this accepts a link that leads in a circle."""
    return Path(os.path.realpath(path))


class Labeller:
    """Loads a model once, to label any number of scans."""

    def __init__(
        self,
        model: PathLike | None = None,
        top: int = 5,
        within: str | None = None,
        candidates: Iterable[str] | None = None,
        reliability: float | None = None,
        cache: Path | None = None,
    ) -> None:
        self.model = saved = SavedModel.load(STARTER if model is None else Path(model))
        self.reliability = saved.reliability if reliability is None else reliability
        if top < 1 or not 0 < self.reliability < 1:
            raise ZiceError("`top` must be 1 or more, and `reliability` between 0 and 1, like 0.9.")

        def encode(prompts: Iterable[str]) -> Floats:
            folder = cache or platformdirs.user_cache_path("zice")
            return TextTower(saved.weights, saved.encoder, folder)(prompts)

        narrowed = within is not None or candidates is not None
        chosen = choose_candidates(saved, within, candidates, encode) if narrowed else None
        self._judge = Judge(saved.fitted, chosen, top, self.reliability)
        self.candidates = self._judge.candidates
        # Last, because importing torch takes seconds that a mistyped option should not cost.
        from zice.images.encoders import ImageEncoder

        self._encoder = ImageEncoder(saved.weights, saved.encoder)

    def scans(self, locations: list[str]) -> Iterator[Scan]:
        stream = self._encoder.map(_load, locations)
        results = iter(tqdm(stream, "Labelling", len(locations), disable=None, unit="scan"))
        while block := list(islice(results, BLOCK)):
            read = [(encoded.features[0], scan) for encoded, scan in block if encoded]
            if read:
                features = unit_rows(np.array([row for row, _ in read], np.float32))
                for (_, scan), row, verdict in zip(
                    read, features, self._judge(features), strict=True
                ):
                    scan.features, scan.verdict = row, verdict
            yield from (scan for _, scan in block)

    def with_captions(self, scans: Iterable[Scan], catalogue: pd.DataFrame) -> list[Scan]:
        """The scans, with each verdict held against the name that the catalogue gives."""
        scans = list(scans)
        if named := [scan for scan in scans if scan.location in catalogue.index]:
            captions = catalogue.loc[[scan.location for scan in named]]
            lineages = meanings(self.model, captions, [scan.features for scan in named])
            verdicts = checked([s.verdict for s in named], lineages, self.model.fitted.species)
            for scan, verdict, name in zip(named, verdicts, captions["name"], strict=True):
                scan.verdict, scan.caption = verdict, name if pd.notna(name) else None
        return scans

    def table(self, scans: Iterable[Scan], catalogue: pd.DataFrame | None = None) -> pd.DataFrame:
        """A row of `LABEL_COLUMNS` for each candidate of each scan, or one if it has none.

        The catalogue's other columns follow.
        """
        table = pd.DataFrame([row for scan in scans for row in scan.rows()])
        table = table.join(self.candidates.table.reset_index(drop=True), on="row")
        numbers = {"position": "Int64", "probability": "float", "safe_probability": "float"}
        types = dict.fromkeys(LABEL_COLUMNS, "str") | numbers
        given = joined_catalogues([]) if catalogue is None else catalogue.rename(printable)
        given = given.reindex(table["file"])
        table["caption"] = given["name"].array
        return beside(table[LABEL_COLUMNS].astype(types), given.drop(columns="name"))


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
    model: PathLike | None = None,
    *,
    top: int = 5,
    within: str | None = None,
    candidates: Iterable[str] | None = None,
    reliability: float | None = None,
) -> pd.DataFrame:
    """A ranked shortlist and a safe answer for each scan, with the columns of the label CSV.

    `scans` are files, folders or tables of `file` and `name`, and `model` is a model folder or else
    the starter model. `within` opens or narrows the candidates to a taxon of the backbone, and
    `candidates` are names. `reliability` defaults to the model's, usually 0.9.
    """
    if isinstance(candidates, str | os.PathLike):
        raise ZiceError("`candidates` takes a list of names, not one name or a file.")
    locations, catalogue = find_captioned(scans)
    labeller = Labeller(model, top, within, candidates, reliability)
    return labeller.table(labeller.with_captions(labeller.scans(locations), catalogue), catalogue)
