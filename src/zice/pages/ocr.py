"""Find and read printed text with RapidOCR's models. They do not read handwriting."""

import os
import threading
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np

from zice.images.boxes import Box
from zice.pages.page import Page

LINE_HEIGHT = 48  # what the recogniser takes
LEGIBLE_HEIGHT = 22
STRETCH = 1.25  # narrow letters are lost without it
MAX_GAIN = 3
MAX_LINE_WIDTH = 2400
_loading = threading.Lock()


class Reading(NamedTuple):
    text: str
    confidence: float


def find_lines(page: Page, box: Box, scale: float) -> list[Box]:
    """All that looks like a line of text in a part of the page, once that is scaled."""
    size = [max(32 * round(side * scale / 32), 32) for side in (box.width, box.height)]
    detector = _models().text_det
    likelihood = detector.session(_as_input(page.part(box, scale), size, scale > 1))
    corners, _ = detector.postprocess_op(likelihood, (box.height, box.width))
    lines = [
        Box.between(*line.min(axis=0), *line.max(axis=0) + 1) for line in np.array(corners, float)
    ]
    return [line.moved(box.x, box.y) for line in lines]


def read_line(page: Page, box: Box, rotation: int, stretch: float = STRETCH) -> Reading:
    """The text in a box, which is first turned clockwise by `rotation` degrees."""
    line = np.rot90(page.part(box, LEGIBLE_HEIGHT / min(box.width, box.height)), -rotation // 90)
    # The library's own call pads every line to 320 pixels, five times the cost of a number.
    width = min(
        max(round(stretch * LINE_HEIGHT * line.shape[1] / line.shape[0]), 16), MAX_LINE_WIDTH
    )
    recogniser = _models().text_rec
    letters = recogniser.session(_as_input(line, [width, LINE_HEIGHT]))
    ((text, confidence),), _ = recogniser.postprocess_op(letters)
    return Reading(text.strip(), float(confidence))


def _as_input(pixels: np.ndarray, size: list[int], is_close: bool = True) -> np.ndarray:
    method = cv2.INTER_AREA if size[0] < pixels.shape[1] else cv2.INTER_CUBIC
    scaled = cv2.resize(pixels, size, interpolation=method)
    # Engraved captions are often faint. The limit keeps the grain of bare paper from growing.
    light = int(scaled.max())
    gain = min(255 / max(light - int(scaled.min()), 1), MAX_GAIN)
    scaled = (
        cv2.convertScaleAbs(scaled, alpha=gain, beta=255 - gain * light) if is_close else scaled
    )
    return cv2.dnn.blobFromImage(scaled, 1 / 127.5, mean=(127.5,) * 3, swapRB=True)


def _models() -> Any:
    with _loading:
        return _load()


@cache
def _load() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports its use by default
    from rapidocr import RapidOCR

    # One page to a core, as with the encoder.
    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    models = RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_cls": False,
            "Det.limit_side_len": 32,
            **threads,
        }
    )
    blank = np.zeros((32, 32, 3), np.uint8)
    models(blank, use_det=False)  # each model is loaded on its first use
    models(blank, use_det=True)
    return models
