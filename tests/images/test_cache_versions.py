"""Costly caches are keyed by version numbers, which must rise when the results change.

`cache_versions.json` holds what each version gave. If a test here fails and the change is meant,
raise the version that it names, and add the entry that the failure prints. Never edit an entry.
"""

import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from attribute_set_files import write_tiny_resnet
from PIL import Image, ImageOps
from safetensors.torch import load_file, save_file
from workflows import write_tiny_encoder

from zice.config.encoders import Encoder
from zice.config.visen import Captioner
from zice.images.encoders import ImageEncoder
from zice.images.inspection import INSPECTION_VERSION, inspect_images
from zice.images.reading import read_image
from zice.images.reprints import REPRINTS_VERSION, same_engraving
from zice.images.views import PREPROCESSING_VERSION
from zice.visen.captioner import training
from zice.visen.captioner.model import CaptionerModel
from zice.visen.captioner.views import TrainingViews

RECORDED = json.loads(Path(__file__).with_name("cache_versions.json").read_text())

pytestmark = pytest.mark.usefixtures("no_gpu")


def check(name, version, exact=(), close=()):
    found = {"exact": list(exact), "close": np.round(np.float64(close), 3).ravel().tolist()}
    advice = f"Raise {name.split()[0]}, and record: {json.dumps({name: {version: found}})}"
    recorded = RECORDED.get(name, {}).get(str(version))
    assert recorded and found["exact"] == recorded["exact"], advice
    assert found["close"] == pytest.approx(recorded["close"], abs=0.004), advice


def plate(seed=0, width=500, height=380, paper=(232, 220, 190)):
    """Blocks of colour, off the centre of yellowed paper."""
    blocks = np.random.RandomState(seed).randint(0, 200, (30, 40, 3), np.uint8)
    sheet = Image.new("RGB", (width, height), paper)
    drawing = Image.fromarray(blocks).resize((width // 2, height // 2), Image.Resampling.NEAREST)
    sheet.paste(drawing, (width // 12, height // 10))
    return sheet


def with_fixed_weights(folder):
    """NumPy's old generator gives the same numbers in every release, which torch's need not."""
    weights, random = load_file(folder / "model.safetensors"), np.random.RandomState(0)
    for _, weight in sorted(weights.items()):
        if weight.dim() > 1:
            weight.copy_(torch.tensor(random.randn(*weight.shape) / weight[0].numel() ** 0.5))
    save_file({name: w.clone() for name, w in weights.items()}, folder / "fixed.safetensors")
    (folder / "fixed.safetensors").replace(folder / "model.safetensors")
    return folder


@pytest.fixture(scope="module")
def networks(tmp_path_factory):
    writers = {"vit": write_tiny_encoder, "cnn": write_tiny_resnet}
    return {n: with_fixed_weights(w(tmp_path_factory.mktemp(n) / n)) for n, w in writers.items()}


@pytest.fixture(scope="module")
def plates(tmp_path_factory):
    """Small enough to be read without any loss."""
    folder = tmp_path_factory.mktemp("plates")
    images = [plate(), plate(1, 120, 600), plate(2, paper=(60, 50, 40))]
    for number, image in enumerate(images):
        image.save(folder / f"{number}.png")
    return sorted(map(str, folder.iterdir()))


@pytest.mark.parametrize("photographs", [False, True])
@pytest.mark.parametrize(
    ("network", "view"), [("vit", "whole"), ("vit", "crops"), ("vit", "native"), ("cnn", "whole")]
)
def test_pixels_and_features(networks, plates, network, view, photographs, monkeypatch, tmp_path):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    settings = Encoder(model="tiny", view=view, patches=12, precision="float32")
    encoder, pixels = ImageEncoder(networks[network], settings, tmp_path), hashlib.sha256()
    forward = encoder.network.forward

    def watched(batch):
        pixels.update((batch * 255).round().int().contiguous().numpy().tobytes())
        return forward(batch)

    encoder.network.forward = watched
    results = encoder.map(lambda path: (read_image(path), None), plates, photographs)
    features = [encoded.features[-1, :3] for encoded, _ in results]
    name = f"PREPROCESSING_VERSION {network} {view} {'photographs' if photographs else 'plates'}"
    check(name, PREPROCESSING_VERSION, [pixels.hexdigest()[:16]], features)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif"])
def test_reading_a_large_scan(tmp_path, suffix):
    plate(width=1500, height=1100).save(tmp_path / f"a.{suffix}")
    image = read_image(str(tmp_path / f"a.{suffix}"))
    values = np.asarray(image, float)
    sharpness = np.square(np.diff(values, axis=1)).mean() ** 0.5 / 25
    close = [*values.mean(axis=(0, 1)) / 255, sharpness]
    check(f"PREPROCESSING_VERSION {suffix}", PREPROCESSING_VERSION, image.size, close)


def test_inspections(plates, tmp_path):
    for contrast in (6, 12):
        ink = np.asarray(plate(paper=(255, 255, 255)).convert("L")) < 255
        Image.fromarray(np.uint8(240 - contrast * ink)).save(tmp_path / f"{contrast}.png")
    paths = [*plates, str(tmp_path / "6.png"), str(tmp_path / "12.png")]
    found = inspect_images(pd.DataFrame({"path": paths, "digest": paths}), tmp_path)
    exact = [[found[path].problem, len(found[path].crops)] for path in paths]
    sketches = [found[path].sketch[50::150] for path in plates]
    check("INSPECTION_VERSION", f"{PREPROCESSING_VERSION}.{INSPECTION_VERSION}", exact, sketches)


def test_reprints(plates, tmp_path):
    variants = [ImageOps.mirror(plate()), plate().resize((350, 266)), plate().rotate(4), plate(5)]
    for number, variant in enumerate(variants):
        variant.save(tmp_path / f"{number}.png")
    verdicts = [same_engraving(plates[0], str(path)) for path in sorted(tmp_path.iterdir())]
    check("REPRINTS_VERSION", REPRINTS_VERSION, verdicts)


def test_the_captioners_training(networks, plates, tmp_path):
    settings = Captioner(dimensions=8, epochs=4, batch_size=2, learning_rate=0.02, augment=True)
    model = CaptionerModel(networks["cnn"], 3, settings)
    views = TrainingViews(model.cnn, plates, Encoder(model="tiny"), photographs=False)
    losses = training.train(model, views, np.eye(3, dtype=bool), settings, False, tmp_path / "a")
    check("TRAINING_VERSION", f"{PREPROCESSING_VERSION}.{training.TRAINING_VERSION}", close=losses)
