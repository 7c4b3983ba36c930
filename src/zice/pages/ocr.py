"""Find and read printed text with RapidOCR's models. They do not read handwriting."""

import threading
from collections.abc import Callable
from functools import cache, partial
from importlib.resources import files
from typing import NamedTuple

import cv2
import numpy as np

from zice.arrays import Floats
from zice.images.boxes import Box, Size
from zice.inference.runtime import Compiled, compiled, ov
from zice.pages.page import Page, halved

DETECTOR, RECOGNISER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
# The detector marks the core of each line. These are its makers' values.
MIN_PIXEL_LIKELIHOOD, MIN_LINE_LIKELIHOOD, CORE_GROWTH = 0.3, 0.5, 1.6
LINE_HEIGHT = 48  # what the recogniser takes
LEGIBLE_HEIGHT = 22
STRETCH = 1.25  # narrow letters are lost without it
MAX_GAIN = 3
MAX_LINE_WIDTH = 2400
WIDTH_STEPS = 6  # for each doubling; a network is slow the first time that it meets a size
_loading = threading.Lock()


class Reading(NamedTuple):
    text: str
    confidence: float


def find_lines(page: Page, box: Box, scale: float) -> list[Box]:
    """All that looks like a line of text in a part of the page, once that is scaled."""
    width, height = (max(32 * round(side * scale / 32), 32) for side in box[2:])
    pixels = _as_input(page.part(box, scale), (width, height), scale > 1)
    lines = _lines(_loaded(_detector)(pixels)[0, 0])
    scaled = (line.scaled((width, height), box[2:]) for line in lines)
    # The last row and column belong to a line, and tiny print cannot spare them.
    return [Box(box.x + x, box.y + y, across + 1, down + 1) for x, y, across, down in scaled]


def read_line(page: Page, box: Box, rotation: int, stretch: float = STRETCH) -> Reading:
    """The text in a box, which is first turned clockwise by `rotation` degrees."""
    line = np.rot90(page.part(box, LEGIBLE_HEIGHT / min(box.width, box.height)), -rotation // 90)
    width = np.clip(stretch * LINE_HEIGHT * line.shape[1] / line.shape[0], 16, MAX_LINE_WIDTH)
    width = round(2 ** (round(WIDTH_STEPS * np.log2(width)) / WIDTH_STEPS))
    recogniser, letters = _loaded(_recogniser)
    (likelihoods,) = recogniser(_as_input(line, (width, LINE_HEIGHT)))
    # Each step along the line gives a letter or a gap. A letter may last for several steps.
    codes = likelihoods.argmax(axis=1)
    steps = np.flatnonzero((codes > 0) & (np.diff(codes, prepend=0) != 0))
    confidence = likelihoods[steps, codes[steps]].sum() / max(len(steps), 1)
    return Reading("".join(letters[code] for code in codes[steps]).strip(), float(confidence))


def _lines(likelihood: Floats) -> list[Box]:
    cores = cv2.dilate(
        (likelihood > MIN_PIXEL_LIKELIHOOD).view(np.uint8), np.ones((2, 2), np.uint8)
    )
    lines, size = [], (cores.shape[1], cores.shape[0])
    for outline in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        short, long = sorted((rectangle := cv2.minAreaRect(outline))[1])
        if short < 3:
            continue
        corners = cv2.boxPoints(rectangle).astype(np.int32)
        bounds = Box(*cv2.boundingRect(corners))
        box = bounds.grown(0, size)  # cut to the image
        inside = cv2.fillConvexPoly(np.zeros_like(cores[box.slices]), corners - box[:2], (1,))
        if cv2.mean(likelihood[box.slices], inside)[0] >= MIN_LINE_LIKELIHOOD:
            margin = round(CORE_GROWTH * short * long / (2 * (short + long)))
            lines.append(bounds.grown(margin, size))
    return lines


def _as_input(pixels: np.ndarray, size: Size, is_close: bool = True) -> np.ndarray:
    method = cv2.INTER_AREA if size[0] < pixels.shape[1] else cv2.INTER_CUBIC
    scaled = cv2.resize(halved(pixels, size), size, interpolation=method)
    # Engraved captions are often faint. The limit keeps the grain of bare paper from growing.
    light = int(scaled.max())
    gain = min(255 / max(light - int(scaled.min()), 1), MAX_GAIN)
    scaled = (
        cv2.convertScaleAbs(scaled, alpha=gain, beta=255 - gain * light) if is_close else scaled
    )
    return cv2.dnn.blobFromImage(scaled, 1 / 127.5, mean=(127.5,) * 3, swapRB=True)


def _loaded[Loaded](load: Callable[[], Loaded]) -> Loaded:
    """Threads that want a network at the same moment share one."""
    with _loading:
        return load()


@cache
def _detector() -> Compiled:
    return compiled(partial(_graph, DETECTOR), exact=False, any_size=True)


@cache
def _recogniser() -> tuple[Compiled, list[str]]:
    """With the letters that its outputs stand for."""
    graph = _graph(RECOGNISER)
    letters = graph.get_rt_info(["framework", "character"]).astype(str).splitlines()
    return compiled(lambda: graph, exact=False), ["", *letters, " "]


def _graph(name: str) -> ov.Model:
    return ov.Core().read_model(str(files("rapidocr") / "models" / name))
