"""The views of a plate that an encoder sees: the paper's ten crops, or the whole drawing."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from zice.arrays import Bools

# Part of the key of every cache that is made from pixels. Raise it when reading, the views or the
# encoders give other results for the same file; tests/images/test_cache_versions.py notices.
PREPROCESSING_VERSION = 2

PLATE_SIDE = 300
CROP_SIDE = 224
CORNERS = {
    "centre": (0.5, 0.5),
    "top_left": (0, 0),
    "top_right": (1, 0),
    "bottom_left": (0, 1),
    "bottom_right": (1, 1),
}
INK_CONTRAST = 24  # grey levels away from the paper
MIN_INK = 0.005  # share of a crop; with less it is blank
MIN_PAPER_LEVEL = 140
GRID = 128
MAX_ASPECT = 4
BLANK = "the page is blank"  # the one problem of a file that was read


class Crop(NamedTuple):
    """A square of `CROP_SIDE` in the frame that `crop_frame` returns."""

    view: str
    left: int
    top: int
    mirrored: bool


def crop_frame(image: Image.Image) -> Image.Image:
    """The plate with its longest side at 300, padded with white to hold a crop."""
    scale = PLATE_SIDE / max(image.size)
    width, height = (max(1, round(side * scale)) for side in image.size)
    frame = Image.new("RGB", (max(width, CROP_SIDE), max(height, CROP_SIDE)), "white")
    offset = ((frame.width - width) // 2, (frame.height - height) // 2)
    frame.paste(image.resize((width, height), Image.Resampling.BICUBIC), offset)
    return frame


def find_crops(image: Image.Image) -> list[Crop]:
    """Five crops and their mirror images, less the blank ones; the centre is first and stays."""
    frame = crop_frame(image)
    grey = np.asarray(frame.convert("L"), np.int16)
    # White padding is no ink, whatever the tone of the paper.
    ink = (np.abs(grey - _paper(_grey_grid(image))) > INK_CONTRAST) & (grey < 255)
    crops = []
    for view, (across, down) in CORNERS.items():
        left, top = int((frame.width - CROP_SIDE) * across), int((frame.height - CROP_SIDE) * down)
        if view == "centre" or ink[top:, left:][:CROP_SIDE, :CROP_SIDE].mean() >= MIN_INK:
            crops += [Crop(view, left, top, False), Crop(f"{view}_mirrored", left, top, True)]
    return crops


def cut(frame: Image.Image, crop: Crop) -> Image.Image:
    left, top = int(crop.left), int(crop.top)  # Pillow refuses the NumPy integers of a table
    piece = frame.crop((left, top, left + CROP_SIDE, top + CROP_SIDE))
    return ImageOps.mirror(piece) if crop.mirrored else piece


def is_blank(image: Image.Image) -> bool:
    """Nothing but paper. The test is mild, since a pencil sketch is faint."""
    grey = _grey_grid(image)
    return bool((np.abs(grey - np.median(grey)) > INK_CONTRAST / 3).mean() < MIN_INK / 5)


def trim(image: Image.Image) -> Image.Image:
    """Cut off the empty margins."""
    grey = _grey_grid(image)
    ink = np.abs(grey - _paper(grey)) > INK_CONTRAST
    top, bottom = _extent(ink.mean(axis=1) > 0.02, image.height)
    left, right = _extent(ink.mean(axis=0) > 0.02, image.width)
    return image.crop((left, top, right, bottom))


def whiten_paper(image: Image.Image) -> Image.Image:
    """Scale the colours so that yellowed or grey paper is white. A dark ground stays as it is."""
    small = np.asarray(image.resize((GRID, GRID), Image.Resampling.BOX))
    paper = np.median(np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]]), axis=0)
    if paper.min() < MIN_PAPER_LEVEL:
        return image
    return image.point(
        (np.arange(256) * 255 / paper[:, None]).round().clip(max=255).astype(int).ravel().tolist()
    )


def clean_plate(image: Image.Image, whiten: bool) -> Image.Image:
    """A plate as the whole view shows it: without margins, and optionally on white paper."""
    return whiten_paper(trim(image)) if whiten else trim(image)


def fit_patches(image: Image.Image, patches: int, patch_side: int) -> Image.Image:
    """Resize to a grid of at most `patches` whose shape is the image's own."""
    aspect = min(max(image.width / image.height, 1 / MAX_ASPECT), MAX_ASPECT)
    rows = max(round((patches / aspect) ** 0.5), 1)
    size = (max(patches // rows, 1) * patch_side, rows * patch_side)
    return image.resize(size, Image.Resampling.BICUBIC)


def pad_square(image: Image.Image) -> Image.Image:
    return ImageOps.pad(image, (max(image.size),) * 2, color="white")


def squash(image: Image.Image, side: int) -> np.ndarray:
    return np.asarray(image.resize((side, side), Image.Resampling.BICUBIC))


def _grey_grid(image: Image.Image) -> np.ndarray:
    return np.asarray(image.convert("L").resize((GRID, GRID), Image.Resampling.BOX), np.int16)


def _paper(grey: np.ndarray) -> float:
    return float(np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])))


def _extent(inked: Bools, length: int) -> tuple[int, int]:
    cells = np.flatnonzero(inked)
    if len(cells) < GRID // 16:
        return 0, length
    start, end = max(cells[0] - 2, 0), min(cells[-1] + 3, GRID)
    return int(start * length // GRID), int(-(-end * length // GRID))
