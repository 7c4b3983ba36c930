"""The encoders, the text tower and the captioner on a GPU, against scripts at the same precision.

The weights are random and the scans are generated, so nothing is downloaded.
"""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import torch
from PIL import Image

from benchmarks import gpu_scripts as scripts
from benchmarks.measure import Bench, Row
from benchmarks.random_networks import random_cnn, random_siglip
from zice.arrays import Floats, unit_rows
from zice.config.encoders import DEFAULT_ENCODERS, Encoder
from zice.config.visen import Captioner
from zice.demo.collection import demo_lineages
from zice.demo.drawing import Traits, draw_animal, seeded
from zice.embeddings.text_tower import TextTower
from zice.images.encoders import ImageEncoder
from zice.images.reading import read_image
from zice.parallel import thread_map
from zice.visen.captioner.model import CaptionerModel
from zice.visen.captioner.training import train
from zice.visen.captioner.views import TrainingViews

PAIRS = 3
DRAWINGS, SCAN_SIZE = 256, (1500, 2000)
SCANS, PROMPTS, TRAINING_SCANS, EPOCHS, WORDS = 2048, 20_000, 512, 2, 312
CHECKED = 32  # rows that the CPU computes too


def rows(bench: Bench) -> Iterator[Row]:
    if not torch.cuda.is_available():
        print("The case `gpu` is skipped: PyTorch finds no CUDA device.")
        return
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    with tempfile.TemporaryDirectory(dir=bench.scratch) as name:
        folder = Path(name)
        paths, siglip = scans(folder), random_siglip(folder / "siglip")
        inception = random_cnn("inception_v3", folder / "inception")
        yield from images("gpu-siglip", siglip, DEFAULT_ENCODERS["image_text"], paths)
        yield from images("gpu-inception", inception, DEFAULT_ENCODERS["inception"], paths)
        yield from text(siglip, folder)
        yield from captioner(random_cnn("resnet152", folder / "resnet"), paths[:TRAINING_SCANS])


def scans(folder: Path) -> list[str]:
    """The demo's animals, enlarged and with grain. Each file is read several times."""

    def draw(numbered: tuple[int, Any]) -> str:
        number, lineage = numbered
        animal = draw_animal(Traits.of(lineage), (235, 225, 200), random := seeded(number))
        grained = np.asarray(animal.resize(SCAN_SIZE)) + random.normal(0, 3, (*SCAN_SIZE[::-1], 1))
        Image.fromarray(np.uint8(grained.clip(0, 255))).save(folder / f"{number}.jpg", quality=85)
        return str(folder / f"{number}.jpg")

    paths = thread_map(draw, enumerate(islice(cycle(demo_lineages()), DRAWINGS)))
    return list(islice(cycle(paths), SCANS))


def images(case: str, weights: Path, settings: Encoder, paths: list[str]) -> Iterator[Row]:
    encoder = ImageEncoder(weights, settings, weights.parent)
    script = scripts.inception if settings.view == "crops" else scripts.siglip
    model, views = script(weights)

    def as_the_workflow() -> Floats:
        results = encoder.map(lambda path: (read_image(path), None), paths)
        return np.array([encoded.features[0] for encoded, _ in results if encoded])

    def as_label() -> Floats:
        return np.vstack([*thread_map(lambda path: encoder.features([read_image(path)]), paths)])

    with torch.inference_mode():
        exact = model(torch.stack([views(read_image(path))[0] for path in paths[:CHECKED]])).numpy()
    model.to("cuda", memory_format=torch.channels_last)  # type: ignore[call-overload]
    loader = scripts.image_loader(views, paths)
    ways = {case: as_the_workflow} | ({f"{case}-label": as_label} if settings.reads_names else {})
    for name, ours in ways.items():
        found = yield from paired(name, ours, lambda: scripts.encode_images(model, loader))
        yield from agreement(name, found, exact)


def text(weights: Path, folder: Path) -> Iterator[Row]:
    """Both sides load the model each time, since the workflow does so for one list of names."""
    prompts = [f"an illustration of animal {number} (genus species)" for number in range(PROMPTS)]

    def ours() -> Floats:
        tower = TextTower(weights, DEFAULT_ENCODERS["image_text"], folder / "cache")
        shutil.rmtree(tower.cache_folder(), ignore_errors=True)
        return tower(prompts)

    found = yield from paired("gpu-text", ours, lambda: scripts.encode_text(weights, prompts))
    yield from agreement("gpu-text", found, scripts.encode_text(weights, prompts[:CHECKED], "cpu"))


def captioner(weights: Path, paths: list[str]) -> Iterator[Row]:
    settings, checkpoint = Captioner(epochs=EPOCHS), weights.with_name("checkpoint")
    captions = np.random.default_rng(0).random((len(paths), WORDS)) < 0.1
    network = CaptionerModel(weights, WORDS, settings)
    views = TrainingViews(network.cnn, paths, Encoder(model="random"), photographs=False)
    loader = scripts.training_loader(network.cnn, paths, settings)

    def ours() -> None:
        checkpoint.unlink(missing_ok=True)
        train(network, views, captions, settings, True, checkpoint)

    yield from paired(
        "gpu-captioner",
        ours,
        lambda: scripts.train(network, loader, captions, settings, checkpoint),
    )


def paired(case: str, ours: Callable[[], Any], baseline: Callable[[], Any]) -> Any:
    """Yields the median times of runs that take turns, and returns our result."""
    times: list[list[float]] = [[], []]
    for _ in range(PAIRS):
        for seconds, work in zip(times, (baseline, ours), strict=True):
            start, result = time.perf_counter(), work()
            seconds.append(time.perf_counter() - start)
    print(case, "baseline and ours:", np.round(times, 2).tolist(), flush=True)
    yield Row(case, median(times[1]), median(times[0]), "s")
    return result


def agreement(case: str, found: Floats, exact: Floats) -> Iterator[Row]:
    """Random weights give all inputs much the same features, so their mean is also taken off."""
    found, exact = unit_rows(found[: len(exact)].astype(np.float32)), unit_rows(exact)
    for name, mean in (("least-cosine", 0), ("least-centred-cosine", exact.mean(axis=0))):
        cosines = (unit_rows(found - mean) * unit_rows(exact - mean)).sum(axis=1)
        yield Row(f"{case}:{name}", float(cosines.min()), None, "cosine")
