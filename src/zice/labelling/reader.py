"""Find the figures of scans and encode them, or take both from the cache."""

import json
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from PIL import Image

from zice.arrays import Floats, unit_rows
from zice.images.boxes import Box, Line, Size
from zice.images.encoders import ImageEncoder
from zice.images.reading import UnreadableImage, holds_only_text, image_size, page_text, read_image
from zice.images.views import BLANK, PREPROCESSING_VERSION, is_blank
from zice.labelling.figures import FigureFinder
from zice.labelling.model import SavedModel
from zice.labelling.page_sense import PageSense
from zice.labelling.scans import Figure, Scan
from zice.pages.layout import LAYOUT_VERSION, find_layout
from zice.pages.page import Page
from zice.parallel import thread_map
from zice.progress import progress
from zice.sources.digests import image_digests
from zice.storage.cache import cache_key, cached, folder_digests

MAX_FIGURES = 500


class ScanReader:
    def __init__(self, model: SavedModel, cache: Path) -> None:
        self.model, self.cache = model, cache

    @cached_property
    def sense(self) -> PageSense | None:
        return PageSense.of_encoder(self.model.encoder_key, self.cache)

    @cached_property
    def encoder(self) -> ImageEncoder:
        return ImageEncoder(self.model.weights, self.model.encoder, self.cache)

    def read(self, scans: list[Scan], whole: bool) -> None:
        """Fill in each scan's digest, and its size, figures and lines, or else its problem."""
        scans = [scan for scan in scans if not scan.problem]
        digests = image_digests([scan.location for scan in scans], self.cache)
        keys = [digest or scan.location for digest, scan in zip(digests, scans, strict=True)]
        first = dict(zip(keys, scans, strict=True))

        def compute(missing: list[str]) -> Iterator[bytes | None]:
            _ = self.encoder  # loaded before the threads start
            results = thread_map(partial(self._read, whole=whole), map(first.__getitem__, missing))
            return progress(results, "Reading", len(missing), "new scans")

        stored = cached(self.cache / "scans" / self._key(whole), first, compute)
        for scan, digest, key in zip(scans, digests, keys, strict=True):
            scan.digest = digest
            if key in stored:
                _unpack(stored[key], scan)
            else:
                scan.problem = first[key].problem

    def _key(self, whole: bool) -> str:
        """The same for every model with this encoder, on any processor."""
        model = self.model
        encoder = model.encoder_key or [
            folder_digests(model.weights, self.cache),
            model.encoder.model_dump(),
        ]
        finder = None if whole else [LAYOUT_VERSION, self.sense and self.sense.key]
        return cache_key([PREPROCESSING_VERSION, encoder, model.encoder.precision, finder])

    def _read(self, scan: Scan, whole: bool) -> bytes | None:
        """None for a problem that a later run, or a later release, may not have."""
        try:
            return self._whole(scan.location) if whole else self._page(scan.location)
        except UnreadableImage as error:
            scan.problem = str(error)
        except Exception as error:  # one odd page must not cost the rest of an archive its labels
            scan.problem = f"ZICE failed on this page; try `--whole` ({error!r})"
        return None

    def _whole(self, location: str) -> bytes:
        image, size = read_image(location), image_size(location)
        if is_blank(image):
            return _pack(BLANK, size)
        return _pack(None, size, [(Box(0, 0, *size), 0)], features=self._encode([image]))

    def _page(self, location: str) -> bytes:
        if holds_only_text(location):
            return _pack(None, image_size(location))
        page = Page(location)
        size = page.scan_size
        if is_blank(page.image):
            return _pack(BLANK, size)
        layout = find_layout(page)
        if len(layout.shapes) > MAX_FIGURES:
            return _pack(f"the page has more than the limit of {MAX_FIGURES} figures", size)
        own_text = page_text(location) if layout.shapes else []
        own_text = [Line(text, box.scaled(size, page.size)) for text, box in own_text]
        figures, lines = FigureFinder(layout, self._encode, self.sense)(own_text)
        places = [(box.scaled(page.size, size), found.rotation) for box, found in figures]
        lines = [Line(text, box.scaled(page.size, size)) for text, box in lines]
        return _pack(None, size, places, lines, np.array([found.features for _, found in figures]))

    def _encode(self, images: list[Image.Image]) -> Floats:
        return unit_rows(self.encoder.features(images).astype(np.float32))


def _pack(
    problem: str | None,
    size: Size,
    places: list[tuple[Box, int]] | None = None,
    lines: list[Line] | None = None,
    features: Floats | None = None,
) -> bytes:
    header = json.dumps([problem, size, places or [], lines or []]).encode()
    return header + b"\n" + (b"" if features is None else features.astype(np.float16).tobytes())


def _unpack(value: bytes, scan: Scan) -> None:
    header, data = value.split(b"\n", 1)
    scan.problem, size, places, lines = json.loads(header)
    scan.size, scan.lines = tuple(size), [Line(text, Box(*box)) for text, box in lines]
    features = np.frombuffer(data, np.float16).reshape(len(places), -1 if places else 0)
    rows = unit_rows(features.astype(np.float32))
    scan.figures = [
        Figure(number=number + 1, box=Box(*box), rotation=rotation, features=rows[number])
        for number, (box, rotation) in enumerate(places)
    ]
