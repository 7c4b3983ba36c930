"""Score scans against any species: by the tree's prototypes, and by the species' names."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from zice.arrays import Floats, Ints
from zice.models.base import Names
from zice.models.tree.name_terms import name_hubness, name_terms
from zice.models.tree.terms import Terms
from zice.models.tree.whitening import Whitening
from zice.ranks import LEVELS, LINEAGE
from zice.storage.compression import Vectors
from zice.taxonomy.tree import GAP, lineage_codes

SPECIES_COLUMNS = ["species", *LINEAGE, "english"]
# The other kinds of name add too little for their size among tens of thousands of species.
PROMPT_COLUMNS = {kind: f"{kind}_prompt" for kind in ("species", "family", "order")}
Encode = Callable[[Iterable[str]], Floats]


def distinct_prompts(species: pd.DataFrame) -> pd.Index:
    return pd.Index(_prompts(species).unique())


def _prompts(species: pd.DataFrame) -> pd.Series:
    return pd.concat([species[column] for column in PROMPT_COLUMNS.values()])


def names_of_species(species: pd.DataFrame, prompts: pd.Index, vectors: Vectors) -> Names:
    # `get_indexer` would first make a Python string of each.
    found = pc.index_in(pa.array(_prompts(species)), pa.array(prompts)).fill_null(-1).to_numpy()
    rows = dict(zip(PROMPT_COLUMNS, found.reshape(len(PROMPT_COLUMNS), -1), strict=True))
    return Names(vectors, rows, species["english"].notna().to_numpy())


@dataclass(frozen=True)
class KnownNames:
    """Encoded prompts, and the weights of the terms that rest on them."""

    prompts: pd.Index
    vectors: Vectors
    hubness: Floats
    weights: dict[str, float]

    def including(self, species: pd.DataFrame, encode: Encode, plates: Floats) -> Self:
        """Names that hold the prompts of `species`. Only those not yet known are encoded."""
        wanted = distinct_prompts(species)
        if (new := wanted.difference(self.prompts)).empty:
            return self
        kept, vectors = np.flatnonzero(self.prompts.isin(wanted)), encode(new)
        return replace(
            self,
            prompts=self.prompts[kept].append(new),
            vectors=np.vstack([self.vectors[kept], vectors]),
            hubness=np.concatenate([self.hubness[kept], name_hubness(vectors, plates)]),
        )


@dataclass(frozen=True, kw_only=True)
class Ranker:
    taxa: pd.DataFrame  # pictured species, then higher taxa, which stand for their other species
    prototypes: Floats  # (taxa, d + 1)
    whiten: Whitening
    unknown_species: float  # how many species without a picture the weights were fitted with
    names: KnownNames | None

    def candidates(self, species: pd.DataFrame, by_prototype: bool = False) -> Candidates:
        """Each species takes the prototype of the finest of its taxa that the model knows.

        `by_prototype` lists together the species that share one, which may tie.
        """
        codes = lineage_codes(pd.concat([table[list(LEVELS)] for table in (self.taxa, species)]))
        known, wanted = np.split(codes, [len(self.taxa)])
        depth = ((known != GAP) * np.arange(1, len(LEVELS) + 1)).max(axis=1)
        rows = np.full(len(species), depth.argmin())
        for level in range(len(LEVELS)):
            owners = np.flatnonzero(depth == level + 1)
            found = pd.Index(known[owners, level]).get_indexer(wanted[:, level])
            rows[found >= 0] = owners[found[found >= 0]]
        if by_prototype:
            order = np.argsort(rows, kind="stable")
            species, rows = species.iloc[order], rows[order]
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
        prototypes = self.ranker.prototypes
        by_taxon = self.ranker.whiten(features) @ prototypes[:, :-1].T + prototypes[:, -1]
        scores = by_taxon.take(self.rows, axis=1)
        scores += self.priors
        if self.name_terms and self.ranker.names:
            products = self.name_terms.dot_products(features)
            scores += self.name_terms.scores(products, self.ranker.names.weights)
        return scores
