"""The species that a scan is ranked against: the model's own, a taxon's, or a checklist's."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy.special import logsumexp

from zice.arrays import Floats, Ints
from zice.errors import ZiceError
from zice.models.tree.final import FinalModel
from zice.ranks import LEVELS, LINEAGE
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.matching import match_names
from zice.taxonomy.tree import GAP, lineage_codes

logger = logging.getLogger(__name__)

COLUMNS = ["species", *LINEAGE, "english"]


@dataclass(frozen=True)
class Candidates:
    """Species grouped by prototype. All unknown species of a genus, say, are scored as one."""

    table: pd.DataFrame  # sorted by group
    prototypes: Ints  # for each group, its row of the model's
    starts: Ints
    sizes: Ints
    priors: Floats  # added to each group's score
    covered: set[tuple[int, int]]  # (level, code) of the model's taxa that hold a candidate

    def shortlist(self, scores: Floats, top: int) -> tuple[list[int], list[float]]:
        """Rows of `table` and their probabilities, from one scan's scores for all prototypes."""
        scores = scores[self.prototypes] + self.priors
        probabilities = np.exp(scores - logsumexp(scores, b=self.sizes))
        rows: list[int] = []
        shares: list[float] = []
        for group in np.argsort(-scores, kind="stable")[:top]:
            count = min(self.sizes[group], top)
            rows += range(self.starts[group], self.starts[group] + count)
            shares += [float(probabilities[group])] * count
        return rows[:top], shares[:top]


def choose_candidates(
    model: FinalModel, backbone: Backbone, within: str | None, checklist: Iterable[str] | None
) -> Candidates:
    table = model.taxa.dropna(subset="species")
    if checklist is not None:
        table = _from_checklist(list(checklist), backbone)
    if within is not None:
        inside = _species_within(within, backbone)
        table = inside if checklist is None else table[table["species"].isin(inside["species"])]
    if table.empty:
        raise ZiceError(f"No candidate species is within {within}.")

    codes = lineage_codes(pd.concat([t[list(LEVELS)] for t in (model.taxa, table)]))
    known, wanted = codes[: len(model.taxa)], codes[len(model.taxa) :]
    # Each candidate takes the prototype of the finest of its taxa that the model knows.
    depth = ((known != GAP) * np.arange(1, len(LEVELS) + 1)).max(axis=1)
    rows, covered = np.full(len(table), depth.argmin()), set()
    for level in range(len(LEVELS)):
        owners = np.flatnonzero(depth == level + 1)
        found = pd.Index(known[owners, level]).get_indexer(wanted[:, level])
        rows[found >= 0] = owners[found[found >= 0]]
        covered |= {(level, code) for code in np.unique(wanted[found >= 0, level]).tolist()}

    order = np.lexsort([table["species"].rank().to_numpy(), rows])
    groups, starts, sizes = np.unique(rows[order], return_index=True, return_counts=True)
    # However many species the model has never seen, together they are only so likely.
    unknown = depth[groups] < len(LEVELS)
    priors = -np.log(max(sizes[unknown].sum() / model.unknown_species, 1)) * unknown
    return Candidates(table[COLUMNS].iloc[order], groups, starts, sizes, priors, covered)


def _species_within(taxon: str, backbone: Backbone) -> pd.DataFrame:
    match = match_names([taxon], backbone).fillna("").iloc[0]
    if match["outcome"] in {"unmatched", "ambiguous"}:
        problem = "is ambiguous" if match["outcome"] == "ambiguous" else "is not in the backbone"
        raise ZiceError(
            f"The taxon `{taxon}` {problem}" + (f": {match['notes']}" if match["notes"] else ".")
        )
    inside = pc.field("name") == match["species"] if match["species"] else pc.scalar(True)
    for rank in LINEAGE:
        if match[rank]:
            inside &= pc.field(rank) == match[rank]
    return backbone.species(inside)


def _from_checklist(names: list[str], backbone: Backbone) -> pd.DataFrame:
    matches = match_names(names, backbone)
    for row in matches[matches["species"].isna()].fillna("").itertuples():
        logger.warning("Candidate `%s` is left out: %s. %s", row.name, row.outcome, row.notes)
    if matches["species"].isna().all():
        raise ZiceError("No name among the candidates is a species of the backbone.")
    return matches.dropna(subset="species").drop_duplicates("species")
