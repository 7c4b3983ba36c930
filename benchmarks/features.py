"""The paper's ten Inception crops, against batched eager PyTorch at the same precision."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.inputs import plates
from benchmarks.measure import Bench, Row, compare, measure, paired, processors
from zice.arrays import Floats, unit_rows
from zice.config.encoders import DEFAULT_ENCODERS, Encoder
from zice.hardware import has_bfloat16
from zice.sources.hub import fetch_model

PLATES = 60
BATCH = 2  # plates; larger batches are slower on a CPU


def rows(bench: Bench) -> Iterator[Row]:
    settings, weights = DEFAULT_ENCODERS["inception"], bench.scratch / "inception"
    fetch_model(settings.model, weights)
    paths = plates(bench, PLATES)
    for ending, processor in processors().items():
        precision = "bfloat16" if has_bfloat16() and not processor else "float32"
        exact = settings.model_copy(update={"precision": precision})
        found, plain = paired(
            bench,
            partial(measure, ours, weights, exact, paths),
            partial(measure, baseline, weights, precision, paths),
            processor,
        )
        yield from compare(f"paper-features{ending}", found, plain)
        cosines = (unit_rows(found.result) * unit_rows(plain.result)).sum(axis=1)
        yield Row(f"paper-features{ending}:least-cosine", cosines.min(), None, "cosine")


def ours(weights: Path, settings: Encoder, paths: list[str]) -> Callable[[], Floats]:
    from zice.images.encoders import ImageEncoder
    from zice.images.reading import read_image

    encoder = ImageEncoder(weights, settings, weights.parent)
    encoder.features([read_image(paths[0])])  # loads the network
    results = encoder.map(lambda path: (read_image(path), None), paths)
    return lambda: np.array([encoded.features[0] for encoded, _ in results], np.float32)


def baseline(weights: Path, precision: str, paths: list[str]) -> Callable[[], Floats]:
    """Returns the centre crop's features, to compare."""
    import timm
    import torch
    from PIL import Image
    from torchvision.transforms.functional import normalize, to_tensor

    from zice.images.views import crop_frame

    model = timm.create_model(f"local-dir:{weights}", pretrained=True, num_classes=0).eval()
    layout = {"dtype": getattr(torch, precision), "memory_format": torch.channels_last}
    model.to(**layout)
    mean, std = model.pretrained_cfg["mean"], model.pretrained_cfg["std"]

    def crops(path: str) -> torch.Tensor:
        frame = normalize(to_tensor(crop_frame(Image.open(path).convert("RGB"))), mean, std)
        height, width = (side - 224 for side in frame.shape[1:])
        corners = [(height // 2, width // 2), (0, 0), (0, width), (height, 0), (height, width)]
        five = torch.stack([frame[:, top : top + 224, left : left + 224] for top, left in corners])
        return torch.cat([five, five.flip(-1)])

    @torch.inference_mode()
    def work() -> Floats:
        batches = (paths[start : start + BATCH] for start in range(0, len(paths), BATCH))
        features = [model(torch.cat([*map(crops, batch)]).to(**layout)) for batch in batches]
        return torch.cat(features)[::10].float().numpy()

    return work
