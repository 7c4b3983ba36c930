"""Find copies and reprints: two images of one engraving, however scaled, cropped or mirrored.

Sketches propose pairs. Sketches alone cannot decide, since an artist draws all fishes or all
birds' heads on one outline; so a pair counts only if many small details line up exactly.
"""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from PIL import Image

from zice.arrays import Bools, Floats, Ints
from zice.images.inspection import SKETCH_SIDE
from zice.images.reading import read_image
from zice.images.views import PREPROCESSING_VERSION, trim
from zice.parallel import thread_map
from zice.progress import progress
from zice.storage.cache import cached

REPRINTS_VERSION = 1  # raise it when `same_engraving` may judge a pair differently
SAME_SPECIES_NEIGHBOURS = 8
OTHER_NEIGHBOURS, OTHER_LIKENESS = 2, 0.7
COPY_LIKENESS = 0.999
DETAIL_SIDE = 256
MIN_DETAILS = 15  # on the plates, different drawings share 10 at most and reprints 18 or more
MIN_AGREEMENT = 0.5
BLOCK = 1024

Details = tuple[np.ndarray, np.ndarray, np.ndarray]  # the picture, key points, their descriptors


def find_reprints(images: pd.DataFrame, sketches: Floats, wanted: Bools, cache: Path) -> Ints:
    """(pairs, 2) rows of `images` (`path, digest, species`), each pair with a `wanted` one."""
    digests, paths = images["digest"].tolist(), images["path"].tolist()
    species = pd.factorize(images["species"])[0]
    likeness = dict(_candidates(sketches.astype(np.float32), species, wanted))
    # Sorted by species, so that an image's details are still at hand for its next pair.
    unsure = {
        " ".join(sorted(digests[row] for row in pair)): pair
        for pair in sorted(likeness, key=lambda pair: (species[list(pair)].max(), pair))
        if likeness[pair] < COPY_LIKENESS
    }

    def compare(key: str) -> bytes:
        first, second = (paths[row] for row in sorted(unsure[key], key=digests.__getitem__))
        return bytes([same_engraving(first, second)])

    cv2.setNumThreads(1)
    verdicts = cached(
        cache / "reprints" / f"{PREPROCESSING_VERSION}.{REPRINTS_VERSION}",
        unsure,
        lambda keys: progress(thread_map(compare, keys), "Finding reprints", len(keys), "pairs"),
    )
    pairs = [pair for pair, value in likeness.items() if value >= COPY_LIKENESS]
    pairs += [pair for key, pair in unsure.items() if verdicts[key][0]]
    return np.array(sorted(pairs), np.int64).reshape(-1, 2)


def same_engraving(first: str, second: str) -> bool:
    return any(_line_up(_details(first, False), _details(second, flip)) for flip in (False, True))


def _candidates(
    sketches: Floats, species: Ints, wanted: Bools
) -> Iterator[tuple[tuple[int, int], float]]:
    mirrored = sketches.reshape(-1, SKETCH_SIDE, SKETCH_SIDE)[:, :, ::-1].reshape(sketches.shape)
    rows = np.flatnonzero(wanted)
    for block in np.split(rows, range(BLOCK, len(rows), BLOCK)):
        likeness = np.maximum(sketches[block] @ sketches.T, sketches[block] @ mirrored.T)
        for row, values in zip(block, likeness, strict=True):
            same = (species == species[row]) & (species >= 0)
            for pool, count in (
                (same, SAME_SPECIES_NEIGHBOURS),
                (~same & (values > OTHER_LIKENESS), OTHER_NEIGHBOURS),
            ):
                others = np.setdiff1d(np.flatnonzero(pool), row, assume_unique=True)
                for other in others[np.argsort(-values[others], kind="stable")[:count]]:
                    yield (int(min(row, other)), int(max(row, other))), values[other]


@lru_cache(maxsize=1024)
def _picture(path: str) -> np.ndarray:
    image = trim(read_image(path)).convert("L")
    scale = DETAIL_SIDE / (image.width * image.height) ** 0.5
    size = (max(round(image.width * scale), 1), max(round(image.height * scale), 1))
    return np.asarray(image.resize(size, Image.Resampling.LANCZOS))


@lru_cache(maxsize=1024)
def _details(path: str, mirrored: bool) -> Details:
    picture = np.ascontiguousarray(_picture(path)[:, :: -1 if mirrored else 1])
    points, descriptors = cv2.SIFT.create(400, contrastThreshold=0.02).detectAndCompute(
        picture, None
    )
    return picture, np.asarray(cv2.KeyPoint.convert(points)), descriptors


def _line_up(first: Details, second: Details) -> bool:
    (picture, points, descriptors), (other, other_points, other_descriptors) = first, second
    if min(len(points), len(other_points)) < MIN_DETAILS:
        return False
    nearest = cv2.BFMatcher().knnMatch(descriptors, other_descriptors, k=2)
    clear = [(a.queryIdx, a.trainIdx) for a, b in nearest if a.distance < 0.75 * b.distance]
    if len(clear) < MIN_DETAILS:
        return False
    start, end = points[[a for a, _ in clear]], other_points[[b for _, b in clear]]
    transform, fits = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=2)
    places = (len(np.unique(side[fits.ravel() > 0].round(), axis=0)) for side in (start, end))
    return min(places) >= MIN_DETAILS and _agreement(picture, other, transform) > MIN_AGREEMENT


def _agreement(picture: np.ndarray, other: np.ndarray, transform: np.ndarray) -> float:
    """Correlation once aligned: a shared stamp or caption lines up too, but not the drawing."""

    def lines(grey: np.ndarray) -> np.ndarray:
        grey = grey.astype(np.float32)
        return cv2.GaussianBlur(grey, (0, 0), 1.5) - cv2.GaussianBlur(grey, (0, 0), 6)

    moved = cv2.warpAffine(lines(picture), transform, other.shape[::-1], borderValue=(np.nan,))
    overlap = np.isfinite(moved)
    if overlap.sum() < MIN_DETAILS:
        return 0.0
    return float(np.corrcoef(moved[overlap], lines(other)[overlap])[0, 1])
