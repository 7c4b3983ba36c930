"""Linear layers on fixed inputs, which write their gradient into one lasting array.

Autograd would allocate an array of the weights' size at each step, which takes longer than the
product that fills it. So a backward pass replaces the gradient of `weight`; it does not add to it.
"""

import numpy as np
import torch
from scipy import sparse
from torch import nn
from torch.nn import functional

from zice.arrays import Floats, Ints


def uniform(shape: tuple[int, ...], inputs: int, generator: torch.Generator) -> nn.Parameter:
    """Starting weights as `nn.Linear` draws them, without touching the global random state."""
    return nn.Parameter((torch.rand(shape, generator=generator) * 2 - 1) / inputs**0.5)


class DenseLayer(nn.Module):
    """`rows @ weight`, with both factors in the number format `factors`."""

    def __init__(self, weight: nn.Parameter, factors: torch.dtype = torch.float32) -> None:
        super().__init__()
        self.weight, self.gradient = weight, torch.zeros_like(weight)
        weight.grad = self.gradient
        self.scratch = torch.empty_like(weight, dtype=factors) if factors != weight.dtype else None

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        weight = self.weight.detach()
        if self.scratch is not None:
            weight = self.scratch.copy_(weight)
        rows = rows.to(weight.dtype)

        def write_gradient(of_mapped: torch.Tensor) -> None:
            out = self.gradient if self.scratch is None else self.scratch
            self.gradient.copy_(torch.mm(rows.T, of_mapped.to(rows.dtype), out=out))

        mapped = (rows @ weight).float()
        if torch.is_grad_enabled():
            mapped.requires_grad_().register_hook(write_gradient)
        return mapped


class SparseLayer(nn.Module):
    """`vectors[classes] @ weight`."""

    def __init__(self, vectors: sparse.csr_array, weight: nn.Parameter) -> None:
        super().__init__()
        self.columns, self.values = map(torch.from_numpy, _padded(vectors))
        self.weight = weight
        self.weight.grad = self.gradient = torch.zeros_like(self.weight)
        self.written = torch.zeros(0, dtype=torch.int64)

    def forward(self, classes: torch.Tensor) -> torch.Tensor:
        columns, values = self.columns[classes], self.values[classes]

        def write_gradient(of_mapped: torch.Tensor) -> None:
            self.gradient.index_fill_(0, self.written, 0)
            self.written = columns.flatten()
            parts = values[..., None] * of_mapped[:, None]
            self.gradient.index_add_(0, self.written, parts.flatten(0, 1))

        weight = self.weight.detach()
        mapped = functional.embedding_bag(columns, weight, mode="sum", per_sample_weights=values)
        if torch.is_grad_enabled():
            mapped.requires_grad_().register_hook(write_gradient)
        return mapped


def _padded(matrix: sparse.csr_array) -> tuple[Ints, Floats]:
    """The columns and values of each row, in the order of the columns and padded to one width."""
    matrix.sort_indices()
    lengths = np.diff(matrix.indptr)
    filled = np.arange(lengths.max()) < lengths[:, None]
    columns, values = np.zeros(filled.shape, np.int64), np.zeros(filled.shape, np.float32)
    columns[filled], values[filled] = matrix.indices, matrix.data
    return columns, values
