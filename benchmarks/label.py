"""`zice label` from its start to the CSV, against an open_clip script. Needs the real data.

The model is the starter without the books of these plates, and the script gets its names' vectors.
"""

import random
import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from benchmarks import composing
from benchmarks.left_out import left_out_model, left_out_plates
from benchmarks.measure import (
    Bench,
    Measured,
    Row,
    command,
    compare,
    measure,
    paired,
    processors,
    program,
)
from benchmarks.pages import largest
from zice.labelling.model import SavedModel

SCANS, CAPTIONED = 500, 100
SCRIPT = Path(__file__).with_name("label_script.py")


def rows(bench: Bench) -> Iterator[Row]:
    model, plates = left_out_model(bench), left_out_plates(bench)[:SCANS]
    scans, names = full_size_scans(bench, plates), write_names(model, bench.scratch / "names.npz")
    outputs = [bench.scratch / f"{side}.csv" for side in ("ours", "script")]
    cache = bench.scratch / "label-cache"

    def ours(files: list[str], *options: str) -> Measured:
        """No scan is in the cache, but what is prepared once for the encoder and model is."""
        shutil.rmtree(cache / "scans", ignore_errors=True)
        given = ["--model", model.folder, "--output", outputs[0], "--cache", cache, *options]
        return measure(command, "label", *given, *files)

    def script(files: list[str]) -> Measured:
        return measure(program, sys.executable, SCRIPT, model.weights, names, outputs[1], *files)

    def accuracy(case: str) -> Iterator[Row]:
        found = largest(pd.read_csv(outputs[0]).drop_duplicates(["file", "figure"]), scans)
        plain = pd.read_csv(outputs[1]).query("position == 1")[["species"]]
        plain = plain.merge(model.fitted.species.drop_duplicates("species"), how="left")
        for rank in ("species", "family"):
            hits = (100 * (side[rank] == plates[rank]).mean() for side in (found, plain))
            yield Row(f"{case}:{rank}", *hits, "%")

    shutil.rmtree(cache, ignore_errors=True)
    yield from compare("label-one-first-use", ours(scans[:1]))
    for ending, processor in processors().items():
        for case, files in (("label-one", scans[:1]), ("label", scans)):
            sides = paired(bench, partial(ours, files), partial(script, files), processor)
            yield from compare(case + ending, *sides)
        yield from accuracy(f"label{ending}")
    yield from compare("label-whole", ours(scans, "--whole"))
    yield from accuracy("label-whole")
    captioned = full_size_scans(bench, plates[:CAPTIONED], captions=True)
    ours(captioned[:2])  # indexes the names that a caption may hold
    for case, files in (("label-one-captioned", captioned[:1]), ("label-captioned", captioned)):
        yield from compare(case, ours(files), script(files))


def full_size_scans(bench: Bench, plates: pd.DataFrame, captions: bool = False) -> list[str]:
    def write(plate: Any) -> str:
        path = bench.scratch / f"leaf-{Path(plate.path).stem}{'-captioned' * captions}.jpg"
        if not path.exists():
            image, generator = Image.open(plate.path).convert("RGB"), random.Random(path.name)
            composing.leaf(image, plate.name * captions, generator).save(path, quality=88)
        return str(path)

    return list(map(write, plates.itertuples()))


def write_names(model: SavedModel, path: Path) -> Path:
    species, names = model.fitted.species, model.fitted.ranker.names
    vectors = names.vectors[names.prompts.get_indexer(species["species_prompt"])]
    np.savez(path, species=species["species"].to_numpy(str), vectors=vectors)
    return path
