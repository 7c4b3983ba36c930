"""Linear maps from class embeddings to prototype space: fused (equation 2) or concatenated."""

import numpy as np
import torch
from scipy import sparse
from torch import nn
from torch.nn import functional

from zice.arrays import Floats, Ints
from zice.hardware import has_bfloat16

# Mixed precision, where the CPU multiplies bfloat16 natively. Weights and sums stay in float32.
FACTORS = torch.bfloat16 if has_bfloat16() else torch.float32


def product(rows: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return (rows.to(FACTORS) @ weight.to(FACTORS)).float()


def uniform(shape: tuple[int, ...], inputs: int, generator: torch.Generator) -> nn.Parameter:
    """Starting weights as `nn.Linear` draws them, without touching the global random state."""
    return nn.Parameter((torch.rand(shape, generator=generator) * 2 - 1) / inputs**0.5)


class EmbeddingMap(nn.Module):
    """One class embedding's linear map, held only for the directions that training classes span.

    No gradient reaches any other direction, and weight decay takes it to zero. Leaving those out
    saves most of the work, and unseen species of one genus tie exactly instead of by noise.
    """

    def __init__(self, vectors: Floats | sparse.csr_array, seen: Ints) -> None:
        super().__init__()
        self.is_sparse = sparse.issparse(vectors)
        present = abs(vectors).sum(axis=1) > 0
        self.present = nn.Buffer(torch.from_numpy(present))
        if isinstance(vectors, sparse.csr_array):
            used = vectors[:, np.unique(vectors[seen].indices)]
            self.inputs = used.shape[1]
            columns, values = _padded(used)
            self.columns = nn.Buffer(torch.from_numpy(columns))
        else:
            self.inputs, values = vectors.shape[1], vectors
        self.values = nn.Buffer(torch.tensor(values, dtype=torch.float32))

    def forward(self, classes: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        if self.is_sparse:
            rows = functional.embedding(self.columns[classes], weight, sparse=True)
            return (rows * self.values[classes, :, None]).sum(1)
        rows = self.present[classes].nonzero()[:, 0]
        mapped = product(self.values[classes[rows]], weight)
        return mapped.new_zeros(len(classes), weight.shape[1]).index_copy(0, rows, mapped)


class Prototypes(nn.Module):
    """Class numbers in, unit prototypes out. Fused, a class that lacks every embedding is zero."""

    def __init__(
        self, maps: list[EmbeddingMap], dimensions: int, fused: bool, generator: torch.Generator
    ) -> None:
        super().__init__()
        self.maps, self.fused = nn.ModuleList(maps), fused
        # One layer on the concatenation is a sum of blocks with one scale and one bias.
        total = sum(embedding.inputs for embedding in maps)
        fan_in = [embedding.inputs if fused else total for embedding in maps]
        self.weights = nn.ParameterList(
            uniform((embedding.inputs, dimensions), n, generator)
            for embedding, n in zip(maps, fan_in, strict=True)
        )
        self.biases = nn.ParameterList(
            uniform((dimensions,), n, generator) for n in (fan_in if fused else [total])
        )

    def forward(self, classes: torch.Tensor) -> torch.Tensor:
        total = 0 if self.fused else self.biases[0]
        for number, embedding in enumerate(self.maps):
            total = total + embedding(classes, self.weights[number])
            if self.fused:
                total = total + embedding.present[classes, None] * self.biases[number]  # type: ignore[index]
        return functional.normalize(total)  # type: ignore[arg-type]


def _padded(matrix: sparse.csr_array) -> tuple[Ints, Floats]:
    """The columns and values of each row, as two arrays of equal width."""
    lengths = np.diff(matrix.indptr)
    filled = np.arange(lengths.max()) < lengths[:, None]
    columns, values = np.zeros(filled.shape, np.int64), np.zeros(filled.shape)
    columns[filled], values[filled] = matrix.indices, matrix.data
    return columns, values
