"""A checkpoint as iNaturalist 2018's training script writes it, with random weights."""

import fractions

import pytest
import torch
from loopback.network import quick_network
from loopback.server import Server
from torchvision.models import Inception3
from torchvision.transforms.functional import normalize

from zice.config.encoders import Encoder
from zice.errors import ZiceError
from zice.images.networks import load_network
from zice.stages import weights

IMAGENET = ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])


@torch.no_grad()
def test_features_equal_torchvisions_with_transform_input(tmp_path):
    torch.manual_seed(0)
    model = Inception3(transform_input=True, init_weights=False)
    for layer in model.modules():
        if isinstance(layer, torch.nn.Conv2d):
            # The default start would let the input fade, and any normalisation pass.
            torch.nn.init.kaiming_normal_(layer.weight)
    model.fc = torch.nn.Linear(2048, 7)
    state = {k: v for k, v in model.state_dict().items() if "num_batches_tracked" not in k}
    saved = {"epoch": 75, "state_dict": state, "best_prec3": 77.9, "optimizer": {"state": {}}}
    torch.save(saved, tmp_path / "saved.pth.tar", _use_new_zipfile_serialization=False)
    with Server(lambda *_: (tmp_path / "saved.pth.tar").read_bytes()) as server:
        weights.run(f"{server.url}/saved.pth.tar", tmp_path / "model", quick_network(tmp_path))

    network = load_network(tmp_path / "model", Encoder(model="saved"))
    pixels, model.fc = torch.rand(1, 3, 224, 224), torch.nn.Identity()
    ours = network.module.eval()(normalize(pixels, network.mean, network.std))
    torch.testing.assert_close(
        ours, model.eval()(normalize(pixels, *IMAGENET)), rtol=1e-3, atol=1e-3
    )
    model.transform_input = False
    assert not torch.allclose(ours, model(normalize(pixels, *IMAGENET)), rtol=0.1, atol=0.1)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ({"state_dict": fractions.Fraction(1, 2)}, "not safe to load"),
        ({"state_dict": {"head.weight": torch.zeros(2)}}, "not an Inception V3"),
    ],
)
def test_other_files_are_refused(tmp_path, saved, message):
    torch.save(saved, tmp_path / "other.pth.tar")
    with pytest.raises(ZiceError, match=message):
        weights.run(str(tmp_path / "other.pth.tar"), tmp_path / "model")


@pytest.mark.parametrize("size", [18, -50])
def test_a_download_that_cannot_be_read_is_fetched_again_and_a_copy_stays(tmp_path, size):
    copy = tmp_path / "cut.pth.tar"
    torch.save({"fc.weight": torch.zeros(99)}, copy, _use_new_zipfile_serialization=False)
    copy.write_bytes(copy.read_bytes()[:size])
    with Server(lambda *_: copy.read_bytes()) as server:
        for model in (server.url, server.url, str(copy)):
            with pytest.raises(ZiceError, match=r"damaged|cut off"):
                weights.run(model, tmp_path / "model", quick_network(tmp_path))
    assert len(server.log) == 2 and copy.exists()
