"""The prototypical network's loss, and the paper's hierarchical form of it (equation 3)."""

import torch

from zice.taxonomy.tree import GAP


def prototype_loss(
    queries: torch.Tensor, prototypes: torch.Tensor, lineages: torch.Tensor
) -> torch.Tensor:
    """The sum over levels of the mean negative log-probability of each query's own taxon.

    `queries` and `prototypes` are (episodes, ways, m), and query i shows class i. `lineages` is
    (episodes, ways, levels); with the species as the only level this is the plain loss. A taxon's
    prototype is the mean of those of the episode's classes in it.
    """
    taxa = lineages.transpose(1, 2)
    named = taxa != GAP
    together = (taxa[..., None] == taxa[..., None, :]).to(queries.dtype)
    sizes = together.sum(-1)
    means = together / sizes[..., None]  # (episodes, levels, ways, ways)

    # The squared distances to all means follow from two small matrices of dot products.
    across = (queries @ prototypes.mT)[:, None] @ means.mT
    lengths = ((means @ (prototypes @ prototypes.mT)[:, None]) * means).sum(-1)
    logits = 2 * across - lengths[..., None, :]
    # A taxon stands once for each of its classes, so each of them counts for a fraction.
    repeats = sizes.log().masked_fill(~named, torch.finfo(queries.dtype).max / 2)
    losses = (logits - repeats[..., None, :]).logsumexp(-1) - logits.diagonal(0, -2, -1)
    by_level = torch.where(named, losses, 0).sum((0, 2)) / named.sum((0, 2)).clamp_min(1)
    return by_level.sum()
