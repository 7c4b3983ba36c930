"""The paper's prototypical network: linear maps of images and classes into one space."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.optim.lr_scheduler import ReduceLROnPlateau

from zice.arrays import Floats, Ints
from zice.config.models import Prototypical
from zice.errors import ZiceError
from zice.hardware import has_bfloat16
from zice.models.base import Samples, Scorer, Task
from zice.models.prototypical.layers import DenseLayer, uniform
from zice.models.prototypical.losses import prototype_loss
from zice.models.prototypical.maps import Prototypes

VALIDATION_EPISODES = 40
# Images are mapped in bfloat16 where the CPU multiplies it natively. Weights stay in float32.
FACTORS = torch.bfloat16 if has_bfloat16() else torch.float32


class Episodes(NamedTuple):
    features: torch.Tensor  # (views, d)
    rows: torch.Tensor  # (episodes, ways): each query's row of `features`
    classes: torch.Tensor  # (episodes, ways)


class PrototypicalNetwork(nn.Module):
    def __init__(self, task: Task, settings: Prototypical) -> None:
        super().__init__()
        generator = torch.Generator().manual_seed(task.seed)
        size, inputs = settings.training.dimensions, task.train.features.shape[1]
        seen = np.unique(task.train.labels)
        sources = [part for part in task.embeddings.values() if part.shape[1]]
        if not sources:
            raise ZiceError(f"None of the sources {settings.sources} holds any class.")
        self.prototypes = Prototypes(sources, seen, size, settings.fusion == "fused", generator)
        self.images = DenseLayer(uniform((inputs, size), inputs, generator), FACTORS)
        self.bias = uniform((size,), inputs, generator)
        levels = task.lineages if settings.hierarchical_loss else task.lineages[:, -1:]
        self.lineages = nn.Buffer(torch.tensor(levels))

    def forward(self, episodes: Episodes) -> torch.Tensor:
        """The mean loss. Images and classes that recur are mapped once."""
        queries = self.images(episodes.features) + self.bias
        distinct, places = episodes.classes.unique(return_inverse=True)
        return prototype_loss(
            nn.functional.embedding(episodes.rows, queries),
            nn.functional.embedding(places, self.prototypes(distinct)),
            self.lineages[episodes.classes],
        )


def fit(task: Task, settings: Prototypical) -> Scorer:
    """Train by episodes, halve the learning rate on a plateau, and keep the best epoch."""
    # Adam's averages decay into denormal numbers, on which a CPU is many times slower.
    torch.set_flush_denormal(True)
    training, random = settings.training, np.random.default_rng(task.seed)
    network = PrototypicalNetwork(task, settings)
    rate, decay = training.learning_rate, training.weight_decay
    adam = torch.optim.Adam(network.parameters(), rate, weight_decay=decay, fused=True)
    schedule = ReduceLROnPlateau(
        adam, factor=0.5, patience=training.plateau_epochs - 1, threshold=0, eps=0
    )
    validation = _sampler(task.validation, training.ways, random)(VALIDATION_EPISODES)
    draw = _sampler(task.train, training.ways, random)
    episodes_an_epoch = math.ceil(len(task.train.labels) / training.ways)

    best_loss, best_epoch, best = math.inf, 0, {}
    for epoch in range(1, training.max_epochs + 1):
        for _ in range(episodes_an_epoch):
            network(draw(1)).backward()
            adam.step()
            # The layers replace their gradients themselves.
            network.bias.grad = network.prototypes.biases.grad = None
        with torch.no_grad():
            loss = network(validation).item()
        if loss < best_loss:
            best_loss, best_epoch = loss, epoch
            best = {name: weight.detach().clone() for name, weight in network.named_parameters()}
        elif epoch - best_epoch >= training.patience:
            break
        schedule.step(loss)
    if not best:
        raise ZiceError("Training diverged. Lower `training.learning_rate`.")
    network.load_state_dict(best, strict=False)
    return _scorer(network, {"validation_loss": best_loss, "epochs": best_epoch})


def _sampler(samples: Samples, ways: int, random: np.random.Generator) -> Callable[[int], Episodes]:
    """Draws episodes of at most `ways` classes, with one view of one image for each."""
    order = np.argsort(samples.labels, kind="stable")
    classes, starts, sizes = np.unique(samples.labels[order], return_index=True, return_counts=True)
    views = samples.views or samples.features.__getitem__
    counts = np.ones(len(order), int) if samples.view_counts is None else samples.view_counts
    first_view = np.cumsum(counts) - counts

    def draw(episodes: int) -> Episodes:
        size = min(ways, len(classes))
        chosen: Ints = np.stack([random.choice(len(classes), size, False) for _ in range(episodes)])
        images = order[starts[chosen] + random.integers(sizes[chosen])]
        distinct, rows = np.unique(
            first_view[images] + random.integers(counts[images]), return_inverse=True
        )
        return Episodes(*map(torch.from_numpy, (views(distinct), rows, classes[chosen])))

    return draw


@torch.no_grad()
def _scorer(network: PrototypicalNetwork, details: dict[str, float]) -> Scorer:
    blocks = torch.arange(len(network.lineages)).split(2048)
    prototypes = torch.cat([network.prototypes(block).half() for block in blocks]).numpy()
    weight, bias = network.images.weight.detach().numpy(), network.bias.detach().numpy()
    # A score is 2 x.c + 1 - |c|^2: the negative squared distance, but for a constant of the image.
    # The offset matters since a class that lacks every embedding has length 0. With the 1 added, it
    # is near 0 for all others, where float16 is finest.
    offsets = 1 - np.square(prototypes, dtype=np.float32).sum(axis=1)

    def embed(features: Floats) -> Floats:
        queries = 2 * (features.astype(np.float32) @ weight + bias)
        return np.column_stack([queries, np.ones(len(queries))]).astype(np.float16)

    return Scorer(embed, np.column_stack([prototypes, offsets.astype(np.float16)]), details)
