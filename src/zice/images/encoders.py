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
from zice.images.networks import load_network
from zice.images.precision import choose_device, choose_precision, lower_precision
from zice.parallel import cores, thread_map

GPU_IMAGES = 64

Item = TypeVar("Item")
Extra = TypeVar("Extra")


@dataclass(frozen=True)
class Encoded:
    views: list[str]  # the view for evaluation is first
    features: Floats  # (views, d), float16


@dataclass(frozen=True)
class _Prepared:
    views: list[str]
    pixels: torch.Tensor  # each distinct view once
    rows: list[int]  # for each view, its row of `pixels`


class ImageEncoder:
    def __init__(self, folder: Path, settings: Encoder) -> None:
        torch.set_num_threads(cores())
        self.settings = settings
        self.network = load_network(folder, settings)
        self.device = choose_device()
        self.forward = lower_precision(self.network.module, choose_precision(settings), self.device)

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
            encoded = self._encode({n: ready for n, (ready, _) in enumerate(batch) if ready})
            return [(encoded.get(n), extra) for n, (_, extra) in enumerate(batch)]

        # One image to a core beats all cores on one batch, and rounds alike at any core count.
        torch.set_num_threads(1)
        if self.device.type == "cpu":
            yield from thread_map(lambda item: encode([prepare(item)])[0], items)
        else:
            prepared = thread_map(prepare, items)
            while batch := list(islice(prepared, GPU_IMAGES)):
                yield from encode(batch)

    def features(self, images: list[Image.Image]) -> Floats:
        """A float16 row for each plate. Threads may call this side by side, each on one core."""
        torch.set_num_threads(1)
        prepared = {n: self._prepare(image, False, None) for n, image in enumerate(images)}
        batches = [{n: p} for n, p in prepared.items()] if self.device.type == "cpu" else [prepared]
        encoded = {n: one for batch in batches for n, one in self._encode(batch).items()}
        return np.array([encoded[n].features[0] for n in prepared])

    def _prepare(
        self, image: Image.Image, photograph: bool, crops: list[views.Crop] | None
    ) -> _Prepared:
        view, patch_side = self.settings.view, self.network.patch_side
        if view == "crops" and not photograph:
            frame, crops = views.crop_frame(image), crops or views.find_crops(image)
            # In a narrow plate, the top and bottom crops are the same square.
            distinct = {crop[1:]: crop for crop in crops}
            pixels = [self._normalise(views.cut(frame, crop)) for crop in distinct.values()]
            rows = [list(distinct).index(crop[1:]) for crop in crops]
            return _Prepared([crop.view for crop in crops], torch.stack(pixels), rows)
        if view == "whole" and not photograph:
            image = views.clean_plate(image, self.settings.whiten_paper)
        if view == "whole" and patch_side:
            whole = self._normalise(views.fit_patches(image, self.settings.patches, patch_side))
        else:
            whole = self.network.native(views.pad_square(image) if view == "whole" else image)
        return _Prepared(["whole"], whole[None], [0])

    def _normalise(self, image: Image.Image) -> torch.Tensor:
        mean, std = np.float32(self.network.mean), np.float32(self.network.std)  # type: ignore[arg-type]
        return torch.from_numpy((np.asarray(image, np.float32) / 255 - mean) / std).permute(2, 0, 1)

    @torch.inference_mode()
    def _encode(self, batch: dict[int, _Prepared]) -> dict[int, Encoded]:
        by_shape = defaultdict(list)
        for key, prepared in batch.items():
            by_shape[prepared.pixels.shape[1:]].append(key)
        encoded = {}
        for keys in by_shape.values():
            pixels = [batch[key].pixels for key in keys]
            features = self.forward(torch.cat(pixels)).half().cpu().split([len(p) for p in pixels])
            for key, part in zip(keys, features, strict=True):
                encoded[key] = Encoded(batch[key].views, part.numpy()[batch[key].rows])
        return encoded
