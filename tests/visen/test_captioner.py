"""The captioner, on attributes and on lineages."""

import attribute_set_files as files
import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.torch import load_file
from workflows import ROOT, planned_jobs, write_config, write_tiny_encoder

from zice.config.encoders import Encoder
from zice.config.loading import load_config, read_layer
from zice.config.visen import Captioner
from zice.errors import ZiceError
from zice.images.features import image_features
from zice.ranks import LEVELS
from zice.sources.digests import image_digests
from zice.stages.visen import lineage_captioner
from zice.visen.captioner import training as captioner_training
from zice.visen.captioner.captioning import Training, lineage_captions, train_captioner
from zice.visen.captioner.model import CaptionerModel, apply_linear, load_decoder
from zice.visen.captioner.views import TrainingViews
from zice.visen.photo_features import photo_features

CAPTIONS = files.BITS[files.LABELS] > 0
ENCODER = Encoder(model="captioner", precision="float32")
QUICK = {"dimensions": 32, "learning_rate": 0.02, "trunk_learning_rate": 0.003, "batch_size": 16}


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    """On so small a network, threads only wait for each other."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    return files.write_tiny_resnet(tmp_path_factory.mktemp("visen") / "resnet")


@pytest.fixture(scope="module")
def images(tmp_path_factory):
    folder = tmp_path_factory.mktemp("images")
    files.write_images(folder, files.image_files("cub"))
    paths = [str(folder / file) for file in files.image_files("cub")]
    return pd.DataFrame({"path": paths, "digest": image_digests(paths, folder / "cache")})


def train(images, pretrained, folder, **settings):
    settings = Captioner(**QUICK | settings)
    training = Training(settings, ENCODER, folder / "cache")
    train_captioner(images, CAPTIONS, files.WORDS, pretrained, folder, training, photographs=True)
    return load_file(folder / "encoder/model.safetensors")


def test_the_saved_captioner_generates_the_attributes(images, pretrained, tmp_path):
    weights = train(images, pretrained, tmp_path, epochs=30, frozen_stages=1, augment=False)
    trunk = photo_features(images, tmp_path / "encoder", ENCODER, tmp_path)
    encodings = apply_linear(tmp_path / "encoder", trunk)
    generated = load_decoder(tmp_path / "decoder.safetensors").generate(encodings)
    assert (generated == CAPTIONS).mean() > 0.9

    with_head = ENCODER.model_copy(update={"head": True})
    as_encoder = photo_features(images, tmp_path / "encoder", with_head, tmp_path)
    assert as_encoder == pytest.approx(encodings, abs=0.05)
    start = load_file(pretrained / "model.safetensors")
    changed = {name.split(".")[0] for name in start if not start[name].equal(weights[name])}
    assert changed == {"layer2", "layer3", "layer4"}


@pytest.mark.parametrize("augment", [True, False])
def test_a_resumed_run_ends_as_an_unbroken_one(images, pretrained, tmp_path, monkeypatch, augment):
    state = torch.get_rng_state()
    whole = train(images, pretrained, tmp_path / "whole", epochs=3, augment=augment)
    assert torch.get_rng_state().equal(state)
    store, stored = captioner_training._store, []

    def store_and_stop(*arguments):
        store(*arguments)
        stored.append(len(arguments[-1]))
        if len(stored) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(captioner_training, "_store", store_and_stop)
    with pytest.raises(KeyboardInterrupt):
        train(images, pretrained, tmp_path, epochs=3, augment=augment)
    for _ in ("resumed", "already finished"):
        resumed = train(images, pretrained, tmp_path, epochs=3, augment=augment)
        assert all(whole[name].equal(resumed[name]) for name in whole)
    assert stored == [1, 2, 3]
    assert not whole["conv1.0.weight"].equal(
        load_file(pretrained / "model.safetensors")["conv1.0.weight"]
    )


@pytest.mark.parametrize(("view", "photographs"), [("whole", False), ("native", True)])
def test_training_sees_what_the_encoder_sees(images, pretrained, tmp_path, view, photographs):
    network, settings = (
        CaptionerModel(pretrained, 6, Captioner()),
        Encoder(**dict(ENCODER, view=view, head=True)),
    )
    network.save(tmp_path / "encoder", tmp_path / "decoder.safetensors")
    pixels = torch.stack(
        list(map(TrainingViews(network.cnn, images["path"], settings, photographs), range(9)))
    )
    encoded, _ = image_features(images[:9], tmp_path / "encoder", settings, tmp_path, photographs)
    assert encoded == pytest.approx(network.cnn(pixels).detach().numpy(), abs=2e-3)


def test_only_a_resnet_has_stages_to_freeze(tmp_path):
    with pytest.raises(ZiceError, match="needs a ResNet"):
        CaptionerModel(write_tiny_encoder(tmp_path), 6, Captioner(frozen_stages=2))


def test_a_lineage_caption_skips_gaps_and_keeps_homonyms_apart():
    rows = [
        ["Chordata", "Aves", "Suliformes", "Sulidae", "Morus", "Morus bassanus"],
        ["Chordata", None, "Gadiformes", "Moridae", "Morus", None],
    ]
    captions, words = lineage_captions(pd.DataFrame(rows, columns=LEVELS))
    generated = [[word.split("::")[1] for word in np.array(words)[row]] for row in captions]
    assert generated == [rows[0][:5], ["Chordata", "Gadiformes", "Moridae", "Morus"]]
    assert captions.all(axis=0).sum() == 1


def test_the_lineage_captioner_learns_from_training_plates_only(images, pretrained, tmp_path):
    splits = np.array(["train", "validation", "test", None])[files.LABELS % 4]
    plates = images[["digest"]].assign(split=splits, **dict.fromkeys(LEVELS, splits))
    tables = tmp_path / "plates.parquet", tmp_path / "paths.parquet"
    plates.to_parquet(tables[0])
    images.to_parquet(tables[1])
    lineage_captioner.run(
        Training(Captioner(**QUICK, epochs=1), ENCODER, tmp_path), *tables, pretrained, tmp_path
    )
    used = pd.read_parquet(tmp_path / "images.parquet")["digest"]
    assert set(used) == set(plates.query("split == 'train'")["digest"])
    assert pd.read_parquet(tmp_path / "words.parquet")["word"].str.endswith("::train").all()


@pytest.mark.parametrize(
    "layer",
    [
        {"models": {"best": {"encoder": "visen"}}},
        {"study": {"in_depth": ["tree_visen"]}},
        {"study": {"each_source": ["sae_visen"]}},
    ],
)
def test_a_trained_encoder_is_refused_where_it_would_leak(layer):
    with pytest.raises(ZiceError, match="learns from every training plate"):
        load_config(read_layer(ROOT / "workflow/configs/plates-visen.yaml"), layer)


def test_the_overlay_trains_one_captioner_for_both_encoders(tmp_path):
    write_config(tmp_path, dict(read_layer(ROOT / "workflow/configs/plates-visen.yaml")))
    jobs = planned_jobs(tmp_path, "metrics")
    assert {"lineage_captioner", "trained_weights-visen", "trained_weights-visen_trunk"} <= jobs
    assert {"weights-resnet", "train-sae_visen", "train-cdl"} <= jobs
    assert "weights-visen" not in jobs
