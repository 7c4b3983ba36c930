"""The review page: a folder that opens in a browser with no server and no network."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from zice.arrays import unit_rows
from zice.labelling.labeller import Labeller, Scan
from zice.labelling.thumbnails import as_jpeg
from zice.parallel import thread_map
from zice.ranks import LEVELS, LINEAGE
from zice.sources.digests import image_digests
from zice.sources.scans import printable
from zice.storage.atomic import save_text
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.tree import finest_taxon

ASSETS = Path(__file__).parent / "assets/review"
SCAN_SIDE = 1400
NEIGHBOURS = {"plate": 4, "photograph": 2}


def write_review(labeller: Labeller, scans: list[Scan], folder: Path, cache: Path) -> None:
    shutil.copytree(ASSETS, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    (folder / "images").mkdir(exist_ok=True)
    readable = [scan for scan in scans if not scan.problem]
    locations = [scan.location for scan in readable]
    digests = image_digests(locations, cache)

    def copy_scan(pair: tuple[str, str | None]) -> None:
        (folder / f"images/{pair[1]}.jpg").write_bytes(as_jpeg(pair[0], SCAN_SIDE))

    list(thread_map(copy_scan, zip(locations, digests, strict=True)))

    exemplars = labeller.model.exemplars()
    nearest = list(_nearest(labeller, readable, exemplars))
    shown = exemplars.loc[sorted({row for rows in nearest for row in rows})]
    for row, thumbnail in shown["thumbnail"].items():
        (folder / f"images/known-{row}.jpg").write_bytes(thumbnail)
    listed = sorted({row for scan in readable for row in scan.shortlist})
    species = labeller.candidates.table.iloc[listed].fillna("").set_axis(listed)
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
        "known": shown[["kind", "credit", "licence"]]
        .assign(name=finest_taxon(shown))
        .fillna("")
        .to_dict("index"),
        "scans": [_describe(*parts) for parts in zip(readable, digests, nearest, strict=True)],
        "problems": [[printable(scan.location), scan.problem] for scan in scans if scan.problem],
    }
    save_text(f"const DATA = {json.dumps(data)};\n", folder / "data.js")
    names = json.dumps(_names(labeller.model.backbone))
    save_text(f"const NAMES = {names};\n", folder / "names.js")


def _describe(scan: Scan, digest: str | None, nearest: list[int]) -> dict[str, Any]:
    safe = {"name": scan.safe_taxon, "rank": scan.safe_rank, "probability": scan.safe_probability}
    return {
        "id": digest,
        "scan": printable(scan.location),
        "file": printable(Path(scan.location).absolute()),
        "safe": safe if scan.safe_taxon else None,
        "shortlist": [
            [row, round(p, 4)] for row, p in zip(scan.shortlist, scan.probabilities, strict=True)
        ],
        "nearest": nearest,
    }


def _nearest(labeller: Labeller, scans: list[Scan], exemplars: pd.DataFrame) -> Iterator[list[int]]:
    """For each scan, the rows of the most similar plates and photographs."""
    fitted, kinds = labeller.model.fitted, []
    for kind, count in NEIGHBOURS.items():
        rows = np.flatnonzero(exemplars["kind"] == kind)
        features = fitted.exemplars[rows].astype(np.float32)
        centre = features.sum(axis=0) / max(len(rows), 1)
        kinds.append((rows, unit_rows((features - centre) @ fitted.whiten.matrix), count))
    for start in range(0, len(scans), 256):
        queries = fitted.whiten(np.array([scan.features for scan in scans[start : start + 256]]))
        best = [rows[np.argsort(-queries @ known.T)[:, :count]] for rows, known, count in kinds]
        yield from np.hstack(best).tolist()


def _names(backbone: Backbone) -> str:
    """One line for each accepted taxon: a single string is the quickest to load and to search."""
    accepted = (pc.field("status") == "accepted") & pc.field("rank").isin(LEVELS)
    taxa = backbone.where(accepted, ["name", "rank", "english"]).fillna("").sort_values("name")
    lines = taxa["name"] + "\t" + taxa["rank"] + "\t" + taxa["english"]
    return "\n" + "\n".join(lines.tolist()) + "\n"
