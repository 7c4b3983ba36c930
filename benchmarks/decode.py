"""Reading 6,000 px scans, against Pillow's `thumbnail`. One scan to a core."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PIL import Image

from benchmarks.inputs import plates
from benchmarks.measure import Bench, Row, compare, measure, paired
from zice.images.reading import WORKING_SIDE, read_image
from zice.parallel import thread_map

FORMATS = {
    "jpeg": ("jpg", {"quality": 90}),
    "tiff": ("tif", {}),
    "tiff-lzw": ("tif", {"compression": "tiff_lzw"}),
}


def rows(bench: Bench) -> Iterator[Row]:
    for size, shape, count in (("", (6000, 4500), 6), ("-small", (1200, 900), 40)):
        # An enlarged plate has no grain, which would flatter every decoder.
        grain = np.random.default_rng(0).integers(0, 8, (shape[1], shape[0], 1), np.uint8)
        for name, (suffix, options) in FORMATS.items():
            paths = [str(bench.scratch / f"scan{number}.{suffix}") for number in range(count)]
            for path, plate in zip(paths, plates(bench, count), strict=True):
                enlarged = np.asarray(Image.open(plate).convert("RGB").resize(shape))
                Image.fromarray(np.maximum(enlarged, grain) - grain).save(path, **options)
            sides = (partial(measure, side, paths) for side in (ours, baseline))
            yield from compare(f"decode-{name}{size}", *paired(bench, *sides))


def ours(paths: list[str]) -> Callable[[], object]:
    return lambda: [image.size for image in thread_map(read_image, paths)]


def baseline(paths: list[str]) -> Callable[[], object]:
    def read(path: str) -> tuple[int, int]:
        image = Image.open(path)
        image.thumbnail((WORKING_SIDE, WORKING_SIDE))
        return image.convert("RGB").size

    return lambda: list(thread_map(read, paths))
