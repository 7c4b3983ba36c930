"""A checkpoint as iNaturalist 2018's training script writes it, with random weights."""

import fractions
import pickle
import struct
from collections import Counter

import pytest
import torch
from loopback.network import quick_network
from loopback.server import Server
from safetensors.torch import load_file
from torchvision.models import Inception3
from torchvision.transforms.functional import normalize
from workflows import write_tiny_encoder

from zice.config.encoders import Encoder
from zice.errors import ZiceError
from zice.images.networks import load_network
from zice.sources.checkpoint import load_checkpoint
from zice.stages.dataset import weights

IMAGENET = ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])


def text(value):
    return pickle.SHORT_BINSTRING + bytes([len(value)]) + value.encode()


def named(module, name):
    return pickle.GLOBAL + f"{module}\n{name}\n".encode()


def number(value):
    """Python 2 wrote an integer of over 32 bits as text."""
    if value < 2**31:
        return pickle.BININT + struct.pack("<i", value)
    return pickle.INT + b"%d\n" % value


def group(*parts, end=pickle.TUPLE):
    return pickle.MARK + b"".join(parts) + end


def mapping(*keys_and_values):
    return pickle.EMPTY_DICT + group(*keys_and_values, end=pickle.SETITEMS)


def save_as_torch_03(state, path, precision=pickle.NONE):
    """Write, opcode by opcode, what Python 2 and PyTorch 0.3 saved of a model on a GPU."""
    tensors = []

    def tensor(value):
        place = text(str(len(tensors))), text("cuda:0"), number(value.numel()), pickle.NONE
        tensors.append(value)
        storage = group(text("storage"), named("torch", "FloatStorage"), *place) + pickle.BINPERSID
        layout = (group(*map(number, part)) for part in (value.shape, value.stride()))
        arguments = group(storage, number(0), *layout)
        return named("torch._utils", "_rebuild_tensor") + arguments + pickle.REDUCE

    items = group(*(group(text(key), tensor(value)) for key, value in state.items()))
    ordered = named("collections", "OrderedDict") + group(items) + pickle.REDUCE
    momentum = mapping(number(2**47), mapping(text("momentum_buffer"), tensor(torch.ones(2))))
    saved = mapping(
        *(text("state_dict"), ordered, text("best_prec3"), precision),
        *(text("optimizer"), mapping(text("state"), momentum)),
    )
    with path.open("wb") as file:
        for header in (0x1950A86A20F9469CFC6C, 1001, {"little_endian": True}):
            pickle.dump(header, file, protocol=2)
        file.write(pickle.PROTO + b"\x02" + saved + pickle.STOP)
        pickle.dump([str(key) for key in range(len(tensors))], file, protocol=2)
        for value in tensors:
            file.write(struct.pack("<q", value.numel()) + value.numpy().tobytes())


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
    save_as_torch_03(state, tmp_path / "saved.pth.tar")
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


def test_an_old_file_that_names_another_class_is_refused_unrun(tmp_path, monkeypatch):
    made = []
    monkeypatch.setattr(fractions, "Fraction", lambda *parts: made.append(parts))
    half = named("fractions", "Fraction") + group(number(1), number(2)) + pickle.REDUCE
    save_as_torch_03({"fc.weight": torch.ones(2)}, tmp_path / "old.pth.tar", precision=half)
    with pytest.raises(ZiceError, match="not safe to load"):
        load_checkpoint(tmp_path / "old.pth.tar", "It")
    assert made == []


@pytest.mark.parametrize("zipped", [False, True])
def test_both_of_todays_layouts_load(tmp_path, zipped):
    grid = torch.arange(6).view(2, 3)
    tensors = [grid, grid.T[1:], grid.bool(), grid.bfloat16(), torch.nn.Parameter(grid.float())]
    plain = [grid.shape, {1}, b"\xff", Counter([30, 60]), grid.device]
    torch.save([tensors, plain], tmp_path / "new", _use_new_zipfile_serialization=zipped)
    loaded = load_checkpoint(tmp_path / "new", "It")
    torch.testing.assert_close(loaded[0], tensors)
    assert loaded[1] == plain


@pytest.mark.parametrize("zipped", [False, True])
def test_a_file_cut_off_anywhere_is_called_damaged(tmp_path, zipped):
    torch.save({"a": torch.ones(2000)}, tmp_path / "whole", _use_new_zipfile_serialization=zipped)
    whole = (tmp_path / "whole").read_bytes()
    for end in range(0, len(whole), 37):
        (tmp_path / "cut").write_bytes(whole[:end])
        with pytest.raises(ZiceError, match="damaged"):
            load_checkpoint(tmp_path / "cut", "It")


@pytest.mark.parametrize("content", [b"Bad Request", b"\x80\x02}rssbX."])
def test_bytes_that_claim_gigabytes_are_called_damaged(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(ZiceError, match="damaged"):
        load_checkpoint(tmp_path / "file", "It")


def test_an_encoder_saved_in_the_old_layout_gives_the_same_features(tmp_path):
    pixels, settings = torch.rand(1, 3, 64, 64), Encoder(model="tiny")
    expected = load_network(write_tiny_encoder(tmp_path), settings).module(pixels)
    state = {key: value.clone() for key, value in load_file(tmp_path / "model.safetensors").items()}
    torch.save(state, tmp_path / "pytorch_model.bin", _use_new_zipfile_serialization=False)
    (tmp_path / "model.safetensors").unlink()
    torch.testing.assert_close(load_network(tmp_path, settings).module(pixels), expected)


@pytest.mark.parametrize("size", [18, -50])
def test_a_download_that_cannot_be_read_is_kept_and_so_is_a_copy(tmp_path, size):
    copy = tmp_path / "cut.pth.tar"
    torch.save({"fc.weight": torch.zeros(99)}, copy, _use_new_zipfile_serialization=False)
    copy.write_bytes(copy.read_bytes()[:size])
    with Server(lambda *_: copy.read_bytes()) as server:
        for model in (server.url, server.url, str(copy)):
            with pytest.raises(ZiceError, match=r"damaged|cut off"):
                weights.run(model, tmp_path / "model", quick_network(tmp_path))
    assert len(server.log) == 1 and copy.exists()
