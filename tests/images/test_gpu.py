"""What is done for a GPU. Where there is none, the CPU takes the same paths in its place."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import open_clip
import pytest
import torch
from attribute_set_files import write_tiny_resnet
from test_encoders import cosine
from test_images import drawing
from workflows import write_tiny_encoder
from zoo import write_tiny_clip

from zice.config.encoders import Encoder
from zice.config.visen import Captioner
from zice.embeddings.text_tower import TextTower
from zice.errors import ZiceError
from zice.images import encoders, torch_inference
from zice.images.batching import Batcher
from zice.parallel import thread_map
from zice.visen.captioner import training
from zice.visen.captioner.model import CaptionerModel
from zice.visen.captioner.views import TrainingViews


@pytest.fixture
def use_gpu(monkeypatch):
    def use(wanted):
        monkeypatch.setattr("zice.hardware.has_gpu", lambda: wanted)

    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    return use


@pytest.mark.parametrize("view", ["whole", "crops", "native"])
def test_batches_in_float16_keep_each_images_features(tmp_path, monkeypatch, use_gpu, view):
    monkeypatch.setattr(encoders, "GPU_IMAGES", 4)
    monkeypatch.setattr(torch_inference, "GPU_ROWS", 3)
    folder = write_tiny_encoder(tmp_path)
    plates = [drawing(n).resize((200 + 150 * (n % 2), 250)) for n in range(5)]
    use_gpu(False)
    settings = Encoder(model="tiny", view=view, patches=12)
    exact = settings.model_copy(update={"precision": "float32"})
    expected = encoders.ImageEncoder(folder, exact, tmp_path).features(plates)

    use_gpu(True)
    encoder = encoders.ImageEncoder(folder, settings, tmp_path)
    given = [*plates[:2], None, *plates[2:]]
    results = list(encoder.map(lambda n: (given[n], n), range(6)))
    assert [n for encoded, n in results if encoded] == [0, 1, 3, 4, 5]
    mapped = np.array([encoded.features[0] for encoded, _ in results if encoded])
    mean = expected.mean(axis=0)
    assert cosine(mapped - mean, expected - mean).min() > 0.99
    from_threads = thread_map(encoder.features, [plates[:2], plates[2:3], plates[3:]], workers=3)
    np.testing.assert_array_equal(np.vstack([*from_threads]), mapped)


def test_calls_that_wait_together_are_served_together():
    busy, go_on, served = threading.Event(), threading.Event(), []

    def double(numbers):
        busy.set()
        go_on.wait()
        served.append(sorted(numbers))
        return [2 * number for number in numbers]

    batcher = Batcher(double)
    with ThreadPoolExecutor(3) as pool:
        answers = [pool.submit(batcher, [1])]
        busy.wait()
        answers += [pool.submit(batcher, numbers) for numbers in ([2, 3], [4])]
        while len(batcher._waiting) < 2:
            go_on.wait(0.001)
        go_on.set()
    assert [answer.result() for answer in answers] == [[2], [4, 6], [8]]
    assert served[:2] == [[1], [2, 3, 4]]


def test_an_error_reaches_the_caller_and_later_calls_are_served():
    batcher = Batcher(lambda numbers: [1 / number for number in numbers])
    with pytest.raises(ZeroDivisionError):
        batcher([0])
    assert batcher([2]) == [0.5]


def test_names_in_float16_agree_and_are_cached_apart(tmp_path, use_gpu):
    use_gpu(True)
    model, names = write_tiny_clip(tmp_path / "clip"), [f"gull {n}" for n in range(300)]
    half, full = (
        TextTower(tmp_path / "clip", Encoder(model="clip", precision=wanted), tmp_path / "cache")
        for wanted in ("auto", "float32")
    )
    with torch.inference_mode():
        expected = model.encode_text(open_clip.tokenize(names, 32)).numpy()
    assert cosine(half(names), expected).min() > 0.9999
    assert half.cache_folder() != full.cache_folder()


def test_a_gpu_encodes_one_batch_of_names_at_a_time(tmp_path, monkeypatch, use_gpu):
    use_gpu(True)
    write_tiny_clip(tmp_path / "clip")
    events = []

    def encode_text(_, tokens):
        events.append("start")
        time.sleep(0.2)
        events.append("end")
        return torch.ones(len(tokens), 4)

    monkeypatch.setattr(open_clip.CLIP, "encode_text", encode_text)
    tower = TextTower(tmp_path / "clip", Encoder(model="clip"), tmp_path / "cache")
    tower(f"gull {n}" for n in range(300))
    assert events == ["start", "end"] * 2


def test_reading_ahead_trains_the_same_captioner_and_names_a_bad_file(tmp_path, use_gpu):
    paths = [str(tmp_path / f"{number}.png") for number in range(7)]
    for number, path in enumerate(paths):
        drawing(number).save(path)
    pretrained = write_tiny_resnet(tmp_path / "cnn")
    settings = Captioner(dimensions=8, epochs=2, batch_size=1)

    def losses(on_gpu, name):
        use_gpu(on_gpu)
        model = CaptionerModel(pretrained, 7, settings)
        views = TrainingViews(model.cnn, paths, Encoder(model="tiny"), photographs=False)
        return training.train(model, views, np.eye(7, dtype=bool), settings, False, tmp_path / name)

    assert losses(True, "ahead") == losses(False, "in turn")
    (tmp_path / "3.png").write_text("no image")
    with pytest.raises(ZiceError, match=r"3\.png: not a TIFF"):
        losses(True, "stopped")
