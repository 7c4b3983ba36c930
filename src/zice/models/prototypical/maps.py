"""Linear maps from class embeddings to prototype space: fused (equation 2) or concatenated."""

import numpy as np
import torch
from scipy import sparse
from torch import nn
from torch.nn import functional

from zice.arrays import Floats, Ints
from zice.models.prototypical.layers import DenseLayer, SparseLayer, uniform


class DenseMap(nn.Module):
    """Class numbers in, their mapped vectors out. Only classes that have one are multiplied."""

    def __init__(self, vectors: Floats, weight: nn.Parameter) -> None:
        super().__init__()
        self.vectors, self.present = vectors, np.asarray(vectors.any(axis=1))
        self.layer = DenseLayer(weight)

    def forward(self, classes: torch.Tensor) -> torch.Tensor:
        rows = np.flatnonzero(self.present[classes.numpy()])
        mapped = self.layer(torch.from_numpy(self.vectors[classes.numpy()[rows]]))
        empty = mapped.new_zeros(len(classes), mapped.shape[1])
        return empty.index_copy_(0, torch.from_numpy(rows), mapped)


class Prototypes(nn.Module):
    """Class numbers in, unit prototypes out. Fused, a class that lacks every embedding is zero."""

    def __init__(
        self,
        embeddings: list[Floats | sparse.csr_array],
        seen: Ints,
        dimensions: int,
        fused: bool,
        generator: torch.Generator,
    ) -> None:
        super().__init__()
        present = np.column_stack([(vectors != 0).sum(axis=1) > 0 for vectors in embeddings])
        # No gradient reaches a taxon without a training species, and weight decay takes it to zero.
        # To leave those out saves most of the work, and lets unseen congeners tie exactly.
        embeddings = [
            one[:, np.unique(one[seen].indices)] if isinstance(one, sparse.csr_array) else one
            for one in embeddings
        ]
        # One layer on the concatenation is a sum of blocks with one scale and one bias.
        total = sum(vectors.shape[1] for vectors in embeddings)
        fan_in = [vectors.shape[1] if fused else total for vectors in embeddings]
        self.maps = nn.ModuleList(
            (SparseLayer if isinstance(vectors, sparse.csr_array) else DenseMap)(
                vectors, uniform((vectors.shape[1], dimensions), n, generator)
            )
            for vectors, n in zip(embeddings, fan_in, strict=True)
        )
        biases = [uniform((dimensions,), n, generator) for n in (fan_in if fused else [total])]
        self.biases = nn.Parameter(torch.stack([*biases]))
        self.has_bias = torch.tensor(present).float() if fused else torch.ones(len(present), 1)

    def forward(self, classes: torch.Tensor) -> torch.Tensor:
        biases = self.has_bias[classes] @ self.biases
        return functional.normalize(sum((mapping(classes) for mapping in self.maps), biases))
