"""Score scans against any species: by the tree's prototypes, and by the species' names."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from zice.arrays import Floats, Ints
from zice.models.base import Names
from zice.models.tree.model import embed
from zice.models.tree.name_terms import name_hubness, name_terms
from zice.models.tree.terms import Terms
from zice.models.tree.whitening import Whitening
from zice.ranks import LEVELS, LINEAGE
from zice.taxonomy.tree import GAP, lineage_codes

SPECIES_COLUMNS = ["species", *LINEAGE, "english"]
# The other kinds of name add too little for their size among tens of thousands of species.
PROMPT_COLUMNS = {kind: f"{kind}_prompt" for kind in ("species", "family", "order")}
Encode = Callable[[Iterable[str]], Floats]


def distinct_prompts(species: pd.DataFrame) -> pd.Index:
    return pd.Index(pd.concat([species[column] for column in PROMPT_COLUMNS.values()]).unique())


def names_of_species(species: pd.DataFrame, prompts: pd.Index, vectors: Floats) -> Names:
    rows = {kind: prompts.get_indexer(species[column]) for kind, column in PROMPT_COLUMNS.items()}
    return Names(vectors, rows, species["english"].notna().to_numpy())


@dataclass(frozen=True)
class KnownNames:
    """Encoded prompts, and the weights of the terms that rest on them."""

    prompts: pd.Index
    vectors: Floats
    hubness: Floats
    weights: dict[str, float]

    def including(self, species: pd.DataFrame, encode: Encode, plates: Floats) -> Self:
        """With the prompts of `species` too. Only those not yet known are encoded."""
        new = distinct_prompts(species).difference(self.prompts)
        if new.empty:
            return self
        vectors = encode(new)
        return replace(
            self,
            prompts=self.prompts.append(new),
            vectors=np.vstack([self.vectors, vectors]),
            hubness=np.concatenate([self.hubness, name_hubness(vectors, plates)]),
        )


@dataclass(frozen=True, kw_only=True)
class Ranker:
    taxa: pd.DataFrame  # pictured species, then higher taxa, which stand for their other species
    prototypes: Floats  # (taxa, d + 1)
    whiten: Whitening
    unknown_species: float  # how many species without a picture the weights were fitted with
    names: KnownNames | None

    def candidates(self, species: pd.DataFrame) -> "Candidates":
        """Each species takes the prototype of the finest of its taxa that the model knows."""
        codes = lineage_codes(pd.concat([table[list(LEVELS)] for table in (self.taxa, species)]))
        known, wanted = np.split(codes, [len(self.taxa)])
        depth = ((known != GAP) * np.arange(1, len(LEVELS) + 1)).max(axis=1)
        rows = np.full(len(species), depth.argmin())
        for level in range(len(LEVELS)):
            owners = np.flatnonzero(depth == level + 1)
            found = pd.Index(known[owners, level]).get_indexer(wanted[:, level])
            rows[found >= 0] = owners[found[found >= 0]]
        # However many species the model has never seen, together they are only so likely.
        unknown = depth[rows] < len(LEVELS)
        priors = -np.log(max(unknown.sum() / self.unknown_species, 1)) * unknown
        terms = None
        if self.names:
            names = names_of_species(species, self.names.prompts, self.names.vectors)
            terms = name_terms(names, self.names.hubness)
        return Candidates(self, species, rows, priors, terms)


@dataclass(frozen=True)
class Candidates:
    """Species that scans are scored against."""

    ranker: Ranker
    table: pd.DataFrame
    rows: Ints  # each species' prototype
    priors: Floats
    name_terms: Terms | None

    def scores(self, features: Floats) -> Floats:
        """(images, species), for features of unit length."""
        by_taxon = embed(self.ranker.whiten, features).astype(np.float64) @ self.ranker.prototypes.T
        scores = by_taxon.take(self.rows, axis=1) + self.priors
        if self.name_terms and self.ranker.names:
            products = self.name_terms.dot_products(features)
            scores += self.name_terms.scores(products, self.ranker.names.weights)
        return scores
