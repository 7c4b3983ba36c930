"""VisEn's captioner (Bustreo et al. 2019): a CNN, a linear layer, and an LSTM that starts from it.

A caption is a set of words from a fixed list, generated in the list's order. So a batch of captions
is a Boolean array (images, words).
"""

import json
from pathlib import Path

import numpy as np
import timm
import torch
from safetensors.torch import load_file, save_file
from timm.models import ResNet
from torch import nn

from zice.arrays import Bools, Floats
from zice.config.visen import Captioner
from zice.errors import ZiceError
from zice.sources.checkpoint import loadable

PADDING = -100


class Decoder(nn.Module):
    """The LSTM. One more token than there are words both starts a caption and ends it."""

    def __init__(self, words: int, size: int) -> None:
        super().__init__()
        self.stop = words
        self.embedding = nn.Embedding(words + 1, size)
        self.lstm = nn.LSTM(size, size, batch_first=True)
        self.output = nn.Linear(size, words + 1)

    def forward(self, encodings: torch.Tensor, captions: Bools) -> torch.Tensor:
        """The cross-entropy of each next word, averaged over all words of the batch."""
        sentences = [torch.tensor([*np.flatnonzero(row), self.stop]) for row in captions]
        wanted = nn.utils.rnn.pad_sequence(sentences, True, PADDING).to(encodings.device)
        given = nn.functional.pad(wanted[:, :-1].clamp_min(0), (1, 0), value=self.stop)
        states, _ = self.lstm(self.embedding(given), (encodings[None], encodings[None]))
        return nn.functional.cross_entropy(self.output(states).flatten(0, 1), wanted.flatten())

    @torch.inference_mode()
    def generate(self, encodings: Floats) -> Bools:
        """Greedy captions, (images, words). Each word must come later in the list than the last."""
        start = torch.tensor(encodings, dtype=torch.float32)[None]
        state, tokens = (start, start), torch.arange(self.stop + 1)
        generated = torch.zeros(len(encodings), self.stop + 1, dtype=torch.bool)
        unfinished = torch.arange(len(encodings))
        word, last = torch.full_like(unfinished, self.stop), torch.full_like(unfinished, -1)
        while len(unfinished):
            states, (hidden, cell) = self.lstm(self.embedding(word)[:, None], state)
            word = self.output(states[:, 0]).masked_fill(tokens <= last[:, None], -np.inf).argmax(1)
            generated[unfinished, word] = True
            more = word != self.stop
            unfinished, state = unfinished[more], (hidden[:, more], cell[:, more])
            word = last = word[more]
        return generated[:, :-1].numpy()


class CaptionerModel(nn.Module):
    """A timm CNN, whose classifier is the linear layer, and the decoder."""

    def __init__(self, pretrained: Path, words: int, settings: Captioner) -> None:
        super().__init__()
        self.description = json.loads((pretrained / "config.json").read_text())
        with torch.random.fork_rng([]):
            torch.manual_seed(settings.seed)
            self.cnn = _load_cnn(pretrained, settings)
            self.decoder = Decoder(words, settings.dimensions)
        # The frozen stages and the rest; in a tuple, so that no weight is registered twice.
        self.halves = _halves(self.cnn, settings)
        self.halves[0].requires_grad_(False)
        # Batches are small and the data are few, so batch norm keeps its pretrained statistics.
        self.cnn.eval()

    def save(self, encoder: Path, decoder: Path) -> None:
        """The CNN as a timm folder, which makes it an encoder like any other; and the LSTM."""
        encoder.mkdir(parents=True, exist_ok=True)
        size = self.decoder.lstm.hidden_size
        (encoder / "config.json").write_text(json.dumps(self.description | {"num_classes": size}))
        save_file(plain_tensors(self.cnn.state_dict()), encoder / "model.safetensors")
        save_file(plain_tensors(self.decoder.state_dict()), decoder)


def load_decoder(path: Path) -> Decoder:
    weights = load_file(path)
    tokens, size = weights["embedding.weight"].shape
    with torch.device("meta"):
        decoder = Decoder(tokens - 1, size)
    decoder.load_state_dict(weights, assign=True)
    return decoder


def apply_linear(encoder: Path, features: Floats) -> Floats:
    """The encodings (images, dimensions) of the trunk's features, by a saved captioner's layer."""
    with loadable(encoder) as files:
        layer = timm.create_model(f"local-dir:{files}", pretrained=True).get_classifier()  # type: ignore[operator]
    with torch.inference_mode():
        return layer(torch.tensor(features, dtype=torch.float32)).numpy()


def plain_tensors(tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {name: tensor.detach().cpu().contiguous().clone() for name, tensor in tensors.items()}


def _load_cnn(pretrained: Path, settings: Captioner) -> nn.Module:
    try:
        with loadable(pretrained) as files:
            cnn = timm.create_model(f"local-dir:{files}", pretrained=True, num_classes=0)
    except (KeyError, ValueError, RuntimeError) as error:
        raise ZiceError(
            f"captioner.model: `{settings.model}` is not a timm model: {error}"
        ) from error
    cnn.reset_classifier(settings.dimensions)  # type: ignore[operator]
    return cnn


def _halves(cnn: nn.Module, settings: Captioner) -> tuple[nn.Module, nn.Module]:
    if not settings.frozen_stages:
        return nn.Identity(), cnn
    if not isinstance(cnn, ResNet):
        raise ZiceError(f"captioner.frozen_stages needs a ResNet, and `{settings.model}` is none.")
    stem = [cnn.conv1, cnn.bn1, cnn.act1, cnn.maxpool]
    stages = [cnn.get_submodule(f"layer{number}") for number in (1, 2, 3, 4)]
    return (
        nn.Sequential(*stem, *stages[: settings.frozen_stages]),
        nn.Sequential(*stages[settings.frozen_stages :], cnn.global_pool, cnn.fc),
    )
