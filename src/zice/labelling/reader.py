"""Find the figures of scans and encode them, or take both from the cache."""

import json
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from zice.arrays import unit_rows
from zice.images.boxes import Box, Line
from zice.images.reading import UnreadableImage, read_image
from zice.images.views import BLANK, PREPROCESSING_VERSION, is_blank
from zice.labelling.model import SavedModel
from zice.labelling.scans import Figure, Scan
from zice.parallel import thread_map
from zice.sources.digests import image_digests
from zice.storage.cache import cache_key, cached, folder_digests

if TYPE_CHECKING:
    from zice.images.encoders import ImageEncoder


class ScanReader:
    def __init__(self, model: SavedModel, cache: Path) -> None:
        self.model, self.cache = model, cache

    @cached_property
    def encoder(self) -> "ImageEncoder":
        # Importing torch takes seconds, which a run that finds all in the cache is spared.
        from zice.images.encoders import ImageEncoder

        return ImageEncoder(self.model.weights, self.model.encoder)

    def read(self, scans: list[Scan], whole: bool) -> None:
        """Fill in each scan's digest, and its size, figures and lines, or else its problem."""
        scans = [scan for scan in scans if not scan.problem]
        digests = image_digests([scan.location for scan in scans], self.cache)
        by_digest = {d or scan.location: scan for d, scan in zip(digests, scans, strict=True)}

        def compute(missing: list[str]) -> Iterator[bytes | None]:
            _ = self.encoder
            return thread_map(self._read, [by_digest[digest] for digest in missing])

        model = self.model
        encoder = model.encoder_key or [
            folder_digests(model.weights, self.cache),
            model.encoder.model_dump(),
        ]
        key = cache_key([PREPROCESSING_VERSION, encoder, whole, "draft"])
        stored = cached(self.cache / "scans" / key, by_digest, compute)
        for scan, digest in zip(scans, digests, strict=True):
            scan.digest = digest
            if digest in stored:
                _unpack(stored[digest], scan)
            else:
                scan.problem = by_digest[digest or scan.location].problem

    def _read(self, scan: Scan) -> bytes | None:
        try:
            image, size = read_image(scan.location), read_image(scan.location, 1 << 14).size
        except UnreadableImage as error:
            scan.problem = str(error)
            return None
        if is_blank(image):
            scan.problem = BLANK
            return None
        header = [size, [[[0, 0, *size], 0]], []]
        return json.dumps(header).encode() + b"\n" + self.encoder.features([image]).tobytes()


def _unpack(value: bytes, scan: Scan) -> None:
    header, data = value.split(b"\n", 1)
    size, places, lines = json.loads(header)
    scan.size, scan.lines = tuple(size), [Line(text, Box(*box)) for text, box in lines]
    features = np.frombuffer(data, np.float16).reshape(len(places), -1 if places else 0)
    scan.figures = [
        Figure(number=number, box=Box(*box), rotation=rotation, features=row)
        for number, ((box, rotation), row) in enumerate(
            zip(places, unit_rows(features.astype(np.float32)), strict=True), 1
        )
    ]
