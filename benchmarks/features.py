"""Encoders, against ten Inception crops a plate in batched eager PyTorch."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.inputs import plates
from benchmarks.measure import Bench, Row, compare, measure
from zice.arrays import Floats, unit_rows
from zice.config.encoders import Encoder
from zice.config.loading import load_config
from zice.sources.hub import fetch_model

CASES = {"paper-features": "inception", "default-features": "image_text", "fast-features": "fast"}
BATCH = 2  # plates; larger batches are slower on a CPU


def rows(bench: Bench) -> Iterator[Row]:
    encoders = load_config().encoders
    for name in CASES.values():
        fetch_model(encoders[name].model, bench.scratch / name)
    for size, count in (("-small", 8), ("", 200)):
        paths = plates(bench, count)
        plain = measure(baseline, bench.scratch / "inception", paths)
        for case, name in CASES.items():
            found = measure(ours, bench.scratch / name, encoders[name], paths)
            yield from compare(case + size, found, plain)
            if name == "inception":
                cosines = (unit_rows(found.result) * unit_rows(plain.result)).sum(axis=1)
                yield Row(f"{case}{size}:mean-cosine", cosines.mean(), None, "cosine")
                yield Row(f"{case}{size}:least-cosine", cosines.min(), None, "cosine")


def ours(weights: Path, settings: Encoder, paths: list[str]) -> Callable[[], Floats]:
    from zice.images.encoders import ImageEncoder
    from zice.images.reading import read_image

    encoder = ImageEncoder(weights, settings)
    results = encoder.map(lambda path: (read_image(path), None), paths)
    return lambda: np.array([encoded.features[0] for encoded, _ in results], np.float32)


def baseline(weights: Path, paths: list[str]) -> Callable[[], Floats]:
    """Returns the centre crop's features, to compare."""
    import timm
    import torch
    from PIL import Image
    from torchvision.transforms.functional import normalize, to_tensor

    from zice.images.views import crop_frame

    model = timm.create_model(f"local-dir:{weights}", pretrained=True, num_classes=0).eval()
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
        return torch.cat([model(torch.cat([*map(crops, batch)])) for batch in batches])[
            ::10
        ].numpy()

    return work
