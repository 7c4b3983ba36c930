"""Images in, features out. An image's features do not depend on what else is encoded."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image

from zice import hardware
from zice.arrays import Floats
from zice.config.encoders import Encoder
from zice.images import views
from zice.images.batching import Batcher
from zice.images.precision import choose_precision
from zice.inference.checkpoint import siglip_image
from zice.parallel import thread_map

GPU_IMAGES = 64  # gathered before a GPU is called


@dataclass(frozen=True)
class Encoded:
    views: list[str]  # the view for evaluation is first
    features: Floats  # (views, d), float16


@dataclass(frozen=True)
class _Prepared:
    views: list[str]
    pixels: np.ndarray  # each distinct view once
    rows: list[int]  # for each view, its row of `pixels`


class Network(Protocol):
    patch_side: int | None  # set where any grid of patches will do

    def native(self, image: Image.Image) -> np.ndarray:
        """The model's own view of an image, as (height, width, 3)."""

    def __call__(self, views: np.ndarray) -> Floats:
        """A float16 row for each view. Bytes are yet to be normalised, unlike floats."""


class ImageEncoder:
    def __init__(self, folder: Path, settings: Encoder, cache: Path) -> None:
        self.settings, self.on_gpu = settings, hardware.has_gpu()
        self.network = _load(folder, settings, cache)
        self._together = Batcher(self._encode)

    def map[Item, Extra](
        self,
        load: Callable[[Item], tuple[Image.Image | None, Extra]],
        items: Iterable[Item],
        photographs: bool = False,
        crops: Callable[[Item], list[views.Crop] | None] = lambda _: None,
    ) -> Iterator[tuple[Encoded | None, Extra]]:
        """Encode what `load` returns for each item, in order, and pass its extra value along.

        `crops` gives an item's stored crops. Where it has none, they are found in the image.
        """

        def prepare(item: Item) -> tuple[_Prepared | None, Extra]:
            image, extra = load(item)
            return (self._prepare(image, photographs, crops(item)) if image else None), extra

        def encode(
            batch: list[tuple[_Prepared | None, Extra]],
        ) -> list[tuple[Encoded | None, Extra]]:
            encoded = iter(self._encode([ready for ready, _ in batch if ready]))
            return [(next(encoded) if ready else None, extra) for ready, extra in batch]

        if not self.on_gpu:
            yield from thread_map(lambda item: encode([prepare(item)])[0], items)
        else:
            prepared = thread_map(prepare, items)
            while batch := list(islice(prepared, GPU_IMAGES)):
                yield from encode(batch)

    def features(self, images: list[Image.Image]) -> Floats:
        """A float16 row for each plate. Threads may call this at once, and share a GPU batch."""
        prepared = [self._prepare(image, False, None) for image in images]
        if not self.on_gpu:
            return np.array([self._encode([one])[0].features[0] for one in prepared])
        return np.array([encoded.features[0] for encoded in self._together(prepared)])

    def _prepare(
        self, image: Image.Image, photograph: bool, crops: list[views.Crop] | None
    ) -> _Prepared:
        view, patch_side = self.settings.view, self.network.patch_side
        if view == "crops" and not photograph:
            frame, crops = views.crop_frame(image), crops or views.find_crops(image)
            # In a narrow plate, the top and bottom crops are the same square.
            distinct = {crop[1:]: crop for crop in crops}
            pixels = np.array([views.cut(frame, crop) for crop in distinct.values()])
            rows = [list(distinct).index(crop[1:]) for crop in crops]
            return _Prepared([crop.view for crop in crops], pixels, rows)
        if view == "whole" and not photograph:
            image = views.clean_plate(image, self.settings.whiten_paper)
        if view == "whole" and patch_side:
            whole = np.array([views.fit_patches(image, self.settings.patches, patch_side)])
        else:
            image = views.pad_square(image) if view == "whole" else image
            whole = self.network.native(image)[None]
        return _Prepared(["whole"], whole, [0])

    def _encode(self, batch: list[_Prepared]) -> list[Encoded]:
        by_shape = defaultdict(list)
        for key, prepared in enumerate(batch):
            by_shape[prepared.pixels.shape[1:]].append(key)
        encoded = {}
        for keys in by_shape.values():
            pixels = [batch[key].pixels for key in keys]
            ends = np.cumsum([len(one) for one in pixels[:-1]], dtype=int)
            parts = np.split(self.network(np.concatenate(pixels)), ends)
            for key, part in zip(keys, parts, strict=True):
                encoded[key] = Encoded(batch[key].views, part[batch[key].rows])
        return [encoded[key] for key in range(len(batch))]


def image_precision(folder: Path, settings: Encoder) -> str:
    return choose_precision(settings, settings.reads_names and bool(siglip_image(folder)))


def _load(folder: Path, settings: Encoder, cache: Path) -> Network:
    # Each library takes a while to import, so only the one that is needed is.
    precision = image_precision(folder, settings)
    if settings.reads_names and not hardware.has_gpu() and (tower := siglip_image(folder)):
        from zice.images.siglip_network import SiglipNetwork

        return SiglipNetwork(tower, precision, cache)
    from zice.images.torch_inference import TorchNetwork

    return TorchNetwork(folder, settings, precision, cache)
