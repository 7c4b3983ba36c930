"""The prototypical network as one would write it in plain PyTorch: `nn.Linear` on dense embeddings.

It has the obvious options: fused Adam, no denormal numbers, and autocast where ours has bfloat16.
"""

import math

import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.nn import functional

from zice.arrays import Ints
from zice.config.models import Prototypical
from zice.hardware import has_bfloat16
from zice.models.base import Samples, Scorer, Task
from zice.models.prototypical.model import VALIDATION_EPISODES


def fit_dense(task: Task, settings: Prototypical) -> Scorer:
    torch.manual_seed(task.seed)
    torch.set_flush_denormal(True)
    training, random = settings.training, np.random.default_rng(task.seed)
    sources = [torch.as_tensor(vectors) for vectors in task.embeddings.values()]
    sources = sources if settings.fusion == "fused" else [torch.cat(sources, 1)]
    image = nn.Linear(task.train.features.shape[1], training.dimensions)
    maps = nn.ModuleList(nn.Linear(source.shape[1], training.dimensions) for source in sources)
    weights = [*image.parameters(), *maps.parameters()]
    adam = torch.optim.Adam(
        weights, training.learning_rate, weight_decay=training.weight_decay, fused=True
    )
    autocast = torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16())
    levels = torch.tensor(task.lineages if settings.hierarchical_loss else task.lineages[:, -1:])

    present = [source.any(1, keepdim=True) for source in sources]

    def prototypes(classes: torch.Tensor) -> torch.Tensor:
        parts = [f(source[classes]).float() for f, source in zip(maps, sources, strict=True)]
        if settings.fusion == "fused":
            parts = [part * has[classes] for part, has in zip(parts, present, strict=True)]
        return functional.normalize(sum(parts))

    def episode(samples: Samples, plates: dict[int, Ints]) -> tuple[torch.Tensor, ...]:
        classes = random.choice(list(plates), training.ways, replace=False)
        rows = [plates[label][random.integers(len(plates[label]))] for label in classes]
        queries = image(torch.from_numpy(samples.features[rows])).float()
        return queries, prototypes(torch.from_numpy(classes)), levels[classes]

    def loss_of(
        queries: torch.Tensor, centres: torch.Tensor, lineages: torch.Tensor
    ) -> torch.Tensor:
        loss = 0
        for taxa in lineages.T:
            targets = taxa.unique(return_inverse=True)[1]
            members = functional.one_hot(targets).T.float()
            means = members @ centres / members.sum(1, keepdim=True)
            loss = loss + functional.cross_entropy(-(torch.cdist(queries, means) ** 2), targets)
        return loss

    train, validation = (
        (samples, pd.Series(samples.labels).groupby(samples.labels).indices)
        for samples in (task.train, task.validation)
    )
    losses = []
    for _ in range(training.max_epochs):
        for _ in range(math.ceil(len(task.train.labels) / training.ways)):
            adam.zero_grad()
            with autocast:
                mapped = episode(*train)
            loss_of(*mapped).backward()
            adam.step()
        with torch.no_grad():
            with autocast:
                episodes = [episode(*validation) for _ in range(VALIDATION_EPISODES)]
            losses.append(sum(loss_of(*mapped).item() for mapped in episodes))
    with torch.no_grad(), autocast:
        found = prototypes(torch.arange(len(levels))).numpy()

    def embed(features: np.ndarray) -> np.ndarray:
        queries = image(torch.tensor(features)).detach().numpy()
        return np.column_stack([2 * queries, np.ones(len(queries))])

    return Scorer(
        embed, np.column_stack([found, -np.square(found).sum(axis=1)]), {"losses": losses}
    )
