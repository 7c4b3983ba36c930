"""The prototypical network as one would first write it: `nn.Linear` on dense embeddings."""

import math

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from zice.config.models import Prototypical
from zice.models.base import Samples, Scorer, Task


def fit_dense(task: Task, settings: Prototypical) -> Scorer:
    torch.manual_seed(task.seed)
    torch.set_flush_denormal(True)
    training, random = settings.training, np.random.default_rng(task.seed)
    sources = [torch.as_tensor(vectors) for vectors in task.embeddings.values()]
    sources = sources if settings.fusion == "fused" else [torch.cat(sources, 1)]
    image = nn.Linear(task.train.features.shape[1], training.dimensions)
    maps = nn.ModuleList(nn.Linear(source.shape[1], training.dimensions) for source in sources)
    weights = [*image.parameters(), *maps.parameters()]
    adam = torch.optim.Adam(weights, training.learning_rate, weight_decay=training.weight_decay)
    levels = torch.tensor(task.lineages if settings.hierarchical_loss else task.lineages[:, -1:])

    def prototypes(classes: torch.Tensor) -> torch.Tensor:
        if settings.fusion != "fused":
            return functional.normalize(maps[0](sources[0][classes]))
        parts = [
            f(s[classes]) * s[classes].any(1, keepdim=True)
            for f, s in zip(maps, sources, strict=True)
        ]
        return functional.normalize(sum(parts))

    def episode(samples: Samples) -> torch.Tensor:
        classes = random.choice(np.unique(samples.labels), training.ways, replace=False)
        rows = [random.choice(np.flatnonzero(samples.labels == label)) for label in classes]
        queries, centres = (
            image(torch.tensor(samples.features[rows])),
            prototypes(torch.tensor(classes)),
        )
        loss = 0
        for taxa in levels[classes].T:
            targets = taxa.unique(return_inverse=True)[1]
            members = functional.one_hot(targets).T.float()
            means = members @ centres / members.sum(1, keepdim=True)
            loss = loss + functional.cross_entropy(-(torch.cdist(queries, means) ** 2), targets)
        return loss

    losses = []
    for _ in range(training.max_epochs):
        for _ in range(math.ceil(len(task.train.labels) / training.ways)):
            adam.zero_grad()
            episode(task.train).backward()
            adam.step()
        with torch.no_grad():
            losses.append(sum(episode(task.validation).item() for _ in range(40)))
    with torch.no_grad():
        found = prototypes(torch.arange(len(levels))).numpy()

    def embed(features: np.ndarray) -> np.ndarray:
        queries = image(torch.tensor(features)).detach().numpy()
        return np.column_stack([2 * queries, np.ones(len(queries))])

    return Scorer(embed, np.column_stack([found, -np.square(found).sum(axis=1)]))
