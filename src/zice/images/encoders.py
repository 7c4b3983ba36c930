"""Images in, features out. An image's features do not depend on what else is encoded."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from PIL import Image

from zice.arrays import Floats
from zice.config.encoders import Encoder
from zice.images import views
from zice.images.batching import Batcher, in_batches
from zice.images.networks import load_network
from zice.images.precision import choose_device, choose_precision, has_gpu, lower_precision
from zice.parallel import cores, thread_map

GPU_IMAGES = 64  # gathered before a GPU is called
GPU_ROWS = 32  # views in each of its batches; a lone image costs as much, so no more

Item = TypeVar("Item")
Extra = TypeVar("Extra")


@dataclass(frozen=True)
class Encoded:
    views: list[str]  # the view for evaluation is first
    features: Floats  # (views, d), float16


@dataclass(frozen=True)
class _Prepared:
    views: list[str]
    pixels: torch.Tensor  # each distinct view once; bytes are yet to be normalised
    rows: list[int]  # for each view, its row of `pixels`


class ImageEncoder:
    def __init__(self, folder: Path, settings: Encoder) -> None:
        torch.set_num_threads(cores())
        self.settings = settings
        self.network = load_network(folder, settings)
        self.device, self.on_gpu = choose_device(), has_gpu()
        self.forward = lower_precision(self.network.module, choose_precision(settings), self.device)
        self._together = Batcher(self._encode)
        self._mean, self._std = (
            torch.tensor(values, device=self.device).view(-1, 1, 1)
            for values in (self.network.mean, self.network.std)
        )

    def map(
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

        # One image to a core beats all cores on one batch, and rounds alike at any core count.
        torch.set_num_threads(1)
        if not self.on_gpu:
            yield from thread_map(lambda item: encode([prepare(item)])[0], items)
        else:
            prepared = thread_map(prepare, items)
            while batch := list(islice(prepared, GPU_IMAGES)):
                yield from encode(batch)

    def features(self, images: list[Image.Image]) -> Floats:
        """A float16 row for each plate. Threads may call this at once, and share a GPU batch."""
        torch.set_num_threads(1)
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
            pixels = self._bytes([views.cut(frame, crop) for crop in distinct.values()])
            rows = [list(distinct).index(crop[1:]) for crop in crops]
            return _Prepared([crop.view for crop in crops], pixels, rows)
        if view == "whole" and not photograph:
            image = views.clean_plate(image, self.settings.whiten_paper)
        if view == "whole" and patch_side:
            whole = self._bytes([views.fit_patches(image, self.settings.patches, patch_side)])
        else:
            image = views.pad_square(image) if view == "whole" else image
            whole = self.network.native(image)[None].to(self.device)
        return _Prepared(["whole"], whole, [0])

    def _bytes(self, images: list[Image.Image]) -> torch.Tensor:
        return torch.from_numpy(np.array(images)).to(self.device).permute(0, 3, 1, 2)

    @torch.inference_mode()
    def _encode(self, batch: list[_Prepared]) -> list[Encoded]:
        by_shape = defaultdict(list)
        for key, prepared in enumerate(batch):
            by_shape[prepared.pixels.shape[1:]].append(key)
        encoded = {}
        for keys in by_shape.values():
            pixels = [batch[key].pixels for key in keys]
            features = self._run(torch.cat(pixels)).half().cpu().split([len(p) for p in pixels])
            for key, part in zip(keys, features, strict=True):
                encoded[key] = Encoded(batch[key].views, part.numpy()[batch[key].rows])
        return [encoded[key] for key in range(len(batch))]

    def _run(self, pixels: torch.Tensor) -> torch.Tensor:
        if pixels.dtype == torch.uint8:
            pixels = (pixels / 255 - self._mean) / self._std
        if not self.on_gpu:
            return self.forward(pixels)
        return in_batches(self.forward, pixels, GPU_ROWS)
