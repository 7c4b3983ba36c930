"""`zice label` as users type it, on a scanned book and on scans that it has seen before."""

import random
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq
from PIL import Image

from benchmarks import composing
from benchmarks.inputs import plates
from benchmarks.measure import ZICE, Bench, Row, command, compare, measure

PAGES, PLATES, SCANS = 400, 40, 1000


def rows(bench: Bench) -> Iterator[Row]:
    folder = bench.scratch / "books"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()

    def label(cache: str, *scans: object) -> list[object]:
        return ["label", *scans, "--cache", folder / cache, "--output", folder / "labels.csv"]

    files = write_book(bench, folder)
    as_files = measure(command, *label("files", *files))
    yield from compare(
        "book-400-pages", measure(command, *label("book", folder / "book.pdf")), as_files
    )

    scans = label("scans", *plates(bench, SCANS))
    started = time.perf_counter()
    kept = run_until_killed(scans, folder / "scans/scans", 0.9 * SCANS)
    killed_seconds, rest = time.perf_counter() - started, measure(command, *scans)
    yield Row("label-killed", killed_seconds, None, "s")
    yield Row("label-killed:kept", kept, None, "scans")
    yield from compare("label-the-rest", rest)
    # The killed run did only nine tenths of a first one, so the ratio errs against us.
    yield Row("label-again", measure(command, *scans).seconds, killed_seconds, "s")


def write_book(bench: Bench, folder: Path) -> list[Path]:
    """A PDF of composed pages, as JPEG images without a text layer; and its plates as files."""
    prose, drawings, files = composing.read_prose(bench.data), iter(plates(bench, PLATES)), []

    def page(number: int) -> Image.Image:
        generator = random.Random(number)
        if number % (PAGES // PLATES):
            return composing.text_page(prose, generator)
        plate = Image.open(next(drawings)).convert("RGB")
        files.append(folder / f"{number}.jpg")
        (image := composing.captioned(plate, "Plate from life", generator)).save(files[-1])
        return image

    first, *others = map(page, range(PAGES))
    first.save(folder / "book.pdf", save_all=True, append_images=others, resolution=200)
    return files


def run_until_killed(arguments: list[object], cache: Path, count: float) -> int:
    """Kill the command once its cache holds `count` scans, and return how many it holds."""

    def stored() -> int:
        return sum(pq.read_metadata(part).num_rows for part in cache.glob("*/part-*.parquet"))

    with subprocess.Popen([ZICE, *map(str, arguments)], stderr=subprocess.DEVNULL) as process:
        while stored() < count and process.poll() is None:
            time.sleep(0.5)
        process.kill()
    return stored()
