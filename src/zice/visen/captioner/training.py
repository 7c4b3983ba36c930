"""Train the captioner end to end. An interrupted run goes on from its last epoch."""

import logging
import math
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch.optim.lr_scheduler import LambdaLR

from zice import hardware
from zice.arrays import Bools, Ints
from zice.config.visen import Captioner
from zice.errors import ZiceError
from zice.images.torch_inference import choose_device
from zice.parallel import cores, thread_map
from zice.storage.atomic import atomic
from zice.visen.captioner.model import CaptionerModel, plain_tensors
from zice.visen.captioner.views import TrainingViews

logger = logging.getLogger(__name__)

# Part of a checkpoint's key. Raise it when the same images and settings train another model.
TRAINING_VERSION = 1
WARM_UP = 0.1  # share of the steps; a random LSTM's first gradients would harm the CNN

# What the frozen stages make of each batch of rows, in an epoch.
Front = Callable[[Sequence[Ints], int], Iterator[torch.Tensor]]


def train(
    network: CaptionerModel,
    view: TrainingViews,
    captions: Bools,
    settings: Captioner,
    bfloat16: bool,
    checkpoint: Path,
) -> list[float]:
    """Each epoch's mean loss. With `bfloat16`, the CNN computes in bfloat16."""
    device, on_gpu = choose_device(), hardware.has_gpu()
    torch.set_num_threads(1 if on_gpu else cores())
    torch.set_flush_denormal(True)
    torch.backends.cudnn.deterministic = True  # so that a resumed run ends as an unbroken one
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = _optimiser(network, settings)
    losses = _restore(checkpoint, network, optimiser) if checkpoint.exists() else []
    if losses:
        logger.info("Going on from epoch %d of %s.", len(losses), checkpoint)
    if len(losses) == settings.epochs:
        return losses

    def compute(half: Callable[[torch.Tensor], torch.Tensor], batch: torch.Tensor) -> torch.Tensor:
        with torch.autocast(device.type, torch.bfloat16, enabled=bfloat16):
            return half(batch.to(device, memory_format=torch.channels_last)).float()

    def front(batches: Sequence[Ints], epoch: int) -> Iterator[torch.Tensor]:
        def pixels(row: int) -> torch.Tensor:
            random = np.random.default_rng([settings.seed, epoch, row])
            return view(row, random if settings.augment else None)

        def read(rows: Ints) -> torch.Tensor:
            return torch.stack(list(thread_map(pixels, rows)))

        # While a GPU trains, the cores are free to read the next batches.
        for batch in thread_map(read, batches, workers=1) if on_gpu else map(read, batches):
            yield compute(network.halves[0], batch)

    count = math.ceil(len(captions) / settings.batch_size)
    done, steps = len(losses) * count, settings.epochs * count
    scheduler = LambdaLR(optimiser, lambda step: _schedule((done + step + 0.5) / steps))
    in_order = np.array_split(np.arange(len(captions)), count)
    with _precomputed(
        front, [] if settings.augment else in_order, checkpoint.parent
    ) as activations:
        for epoch in range(len(losses), settings.epochs):
            order = np.random.default_rng([settings.seed, epoch]).permutation(len(captions))
            total = 0.0
            batches = np.array_split(order, count)
            for rows, batch in zip(batches, activations(batches, epoch), strict=True):
                encodings = compute(network.halves[1], batch)
                loss = network.decoder(encodings, captions[rows])
                loss.backward()
                optimiser.step()
                scheduler.step()
                optimiser.zero_grad()
                total += loss.item()
            if not math.isfinite(total):
                raise ZiceError("The captioner diverged. Lower its learning rates.")
            losses.append(total / count)
            logger.info("Epoch %d: loss %.4f", epoch + 1, losses[-1])
            _store(checkpoint, network, optimiser if epoch + 1 < settings.epochs else None, losses)
    return losses


def _schedule(progress: float) -> float:
    return min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))


def _optimiser(network: CaptionerModel, settings: Captioner) -> torch.optim.Adam:
    linear = network.cnn.get_classifier()  # type: ignore[operator]
    fresh = dict.fromkeys([*linear.parameters(), *network.decoder.parameters()])
    trunk = [part for part in network.parameters() if part.requires_grad and part not in fresh]
    groups: list[dict[str, Any]] = [
        {"params": list(fresh)},
        {"params": trunk, "lr": settings.trunk_learning_rate},
    ]
    return torch.optim.Adam(groups, settings.learning_rate, fused=True)


@contextmanager
def _precomputed(front: Front, batches: Sequence[Ints], folder: Path) -> Iterator[Front]:
    """`front`, computed once for all `batches`, if any, and kept on disk as it can be large."""
    if not batches:
        yield front
        return
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder) as file:
        for computed in front(batches, 0):
            batch = computed.half().cpu().contiguous().numpy()
            file.write(batch.tobytes())
        file.flush()
        stored = np.memmap(file, np.float16, "r").reshape(-1, *batch.shape[1:])
        yield lambda wanted, _: (torch.from_numpy(stored[rows]).float() for rows in wanted)


def _store(
    path: Path, network: CaptionerModel, optimiser: torch.optim.Adam | None, losses: list[float]
) -> None:
    tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
    for number, state in optimiser.state_dict()["state"].items() if optimiser else ():
        tensors |= {f"{number}/{name}": tensor for name, tensor in state.items()}
    tensors["history/losses"] = torch.tensor(losses, dtype=torch.float64)
    with atomic(path) as scratch:
        save_file(plain_tensors(tensors), scratch)


def _restore(path: Path, network: CaptionerModel, optimiser: torch.optim.Adam) -> list[float]:
    parts: dict[str, dict[str, torch.Tensor]] = {}
    for key, tensor in load_file(path).items():
        owner, name = key.split("/")
        parts.setdefault(owner, {})[name] = tensor
    network.load_state_dict(parts.pop("network"))
    losses = parts.pop("history")["losses"].tolist()
    state = {int(number): tensors for number, tensors in parts.items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    # Fused Adam pairs a weight with its averages by their place in memory.
    for weight, averages in optimiser.state.items():
        for name in ("exp_avg", "exp_avg_sq"):
            averages[name] = torch.empty_like(weight).copy_(averages[name])
    return losses
