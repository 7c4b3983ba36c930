"""Reading 6,000 px scans, against Pillow's full decode and resize. One scan at a time."""

from collections.abc import Callable, Iterator

import numpy as np
from PIL import Image

from benchmarks.inputs import plates
from benchmarks.measure import Bench, Row, compare, measure
from zice.images.reading import WORKING_SIDE, read_image

FORMATS = {
    "jpeg": ("jpg", {"quality": 90}),
    "tiff": ("tif", {}),
    "tiff-lzw": ("tif", {"compression": "tiff_lzw"}),
}


def rows(bench: Bench) -> Iterator[Row]:
    for size, shape, count in (("", (6000, 4500), 4), ("-small", (1200, 900), 40)):
        # An enlarged plate has no grain, which would flatter every decoder.
        grain = np.random.default_rng(0).integers(0, 8, (shape[1], shape[0], 1), np.uint8)
        for name, (suffix, options) in FORMATS.items():
            paths = [str(bench.scratch / f"scan{number}.{suffix}") for number in range(count)]
            for path, plate in zip(paths, plates(bench, count), strict=True):
                enlarged = np.asarray(Image.open(plate).convert("RGB").resize(shape))
                Image.fromarray(np.maximum(enlarged, grain) - grain).save(path, **options)
            yield from compare(
                f"decode-{name}{size}", measure(ours, paths), measure(baseline, paths)
            )


def ours(paths: list[str]) -> Callable[[], object]:
    return lambda: [read_image(path).size for path in paths]


def baseline(paths: list[str]) -> Callable[[], object]:
    size = (WORKING_SIDE, WORKING_SIDE * 3 // 4)
    return lambda: [Image.open(path).convert("RGB").resize(size).size for path in paths]
