"""The review page: a folder that opens in a browser with no server and no network."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from zice.arrays import unit_rows
from zice.labelling.final import PHOTOGRAPH, PLATE, inferred_rows
from zice.labelling.labeller import Labeller
from zice.labelling.ranker import SPECIES_COLUMNS
from zice.labelling.scans import Figure, Scan
from zice.labelling.thumbnails import as_jpeg
from zice.parallel import thread_map
from zice.ranks import LEVELS, LINEAGE
from zice.sources.scans import printable
from zice.storage.atomic import save_text
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.tree import finest_taxon

ASSETS = Path(__file__).parent / "assets/review"
SCAN_SIDE = 1400
NEIGHBOURS = {PLATE: 4, PHOTOGRAPH: 2}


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
    (folder / "images").mkdir(exist_ok=True)
    readable = [scan for scan in scans if scan.figures]
    locations = [scan.location for scan in readable]
    digests = [scan.digest for scan in readable]

    def copy_scan(pair: tuple[str, str | None]) -> None:
        (folder / f"images/{pair[1]}.jpg").write_bytes(as_jpeg(pair[0], SCAN_SIDE))

    list(thread_map(copy_scan, zip(locations, digests, strict=True)))

    exemplars = labeller.model.fitted.exemplars.table
    # A plate whose name is itself a guess is nothing to check a scan against.
    exemplars = exemplars.assign(kind=exemplars["kind"].mask(inferred_rows(exemplars)))
    nearest = list(_nearest(labeller, readable, exemplars))
    shown = exemplars.loc[sorted({row for rows in nearest for row in rows})]
    shown = shown.reindex(columns=[*LEVELS, "kind", "credit", "licence", "url", "thumbnail"])
    for row, thumbnail in shown["thumbnail"].dropna().items():
        (folder / f"images/known-{row}.jpg").write_bytes(thumbnail)
    listed = sorted({row for scan in readable for row in scan.figures[0].verdict.shortlist})
    species = labeller.judge.species.iloc[listed][SPECIES_COLUMNS].fillna("").set_axis(listed)
    data = {
        "reliability": labeller.reliability,
        "synthetic": labeller.model.synthetic,
        "species": {
            row: {
                "name": s["species"],
                "english": s["english"],
                "lineage": [*filter(None, (s[r] for r in LINEAGE[1:]))],
            }
            for row, s in species.to_dict("index").items()
        },
        "known": shown[["kind", "credit", "licence", "url"]]
        .astype("str")
        .assign(name=finest_taxon(shown), pictured=shown["thumbnail"].notna())
        .fillna("")
        .to_dict("index"),
        "scans": [_describe(*parts) for parts in zip(readable, digests, nearest, strict=True)],
        "problems": [[printable(scan.location), scan.problem] for scan in scans if scan.problem],
    }
    save_text(f"const DATA = {json.dumps(data)};\n", folder / "data.js")
    names = json.dumps(_names(labeller.model.backbone))
    save_text(f"const NAMES = {names};\n", folder / "names.js")


def _describe(scan: Scan, digest: str | None, nearest: list[int]) -> dict[str, Any]:
    verdict = scan.figures[0].verdict
    safe = {
        "name": verdict.safe_taxon,
        "rank": verdict.safe_rank,
        "probability": verdict.safe_probability,
    }
    return {
        "id": digest,
        "scan": printable(scan.location),
        "file": printable(Path(scan.location).absolute()),
        "safe": safe if verdict.safe_taxon else None,
        "withheld": verdict.withheld,
        "caption": scan.figures[0].caption,
        "captionSpecies": verdict.caption_species,
        "shortlist": [
            [row, round(p, 4)]
            for row, p in zip(verdict.shortlist, verdict.probabilities, strict=True)
        ],
        "nearest": nearest if verdict.shortlist else [],
    }


def _nearest(labeller: Labeller, scans: list[Scan], exemplars: pd.DataFrame) -> Iterator[list[int]]:
    """For each scan, the rows of the most similar plates and photographs."""
    fitted, kinds = labeller.model.fitted, []
    for kind, count in NEIGHBOURS.items():
        rows = np.flatnonzero(exemplars["kind"] == kind)
        features = fitted.exemplars.features[rows]
        centre = features.sum(axis=0) / max(len(rows), 1)
        kinds.append((rows, unit_rows((features - centre) @ fitted.ranker.whiten.matrix), count))
    for start in range(0, len(scans), 256):
        queries = fitted.ranker.whiten(
            np.array([scan.figures[0].features for scan in scans[start : start + 256]])
        )
        best = [rows[np.argsort(-queries @ known.T)[:, :count]] for rows, known, count in kinds]
        yield from np.hstack(best).tolist()


def _names(backbone: Backbone) -> str:
    """One line for each accepted taxon: a single string is the quickest to load and to search."""
    accepted = (pc.field("status") == "accepted") & pc.field("rank").isin(LEVELS)
    taxa = backbone.where(accepted, ["name", "rank", "english"]).fillna("").sort_values("name")
    lines = taxa["name"] + "\t" + taxa["rank"] + "\t" + taxa["english"]
    return "\n" + "\n".join(lines.tolist()) + "\n"
