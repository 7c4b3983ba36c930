"""What a figure's picture says of the taxa that its names may mean."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from zice.arrays import Floats, Ints
from zice.labelling.final import PLATE
from zice.labelling.judge import Judge
from zice.ranks import LEVELS
from zice.taxonomy.tree import GAP, lineage_codes

BLOCK = 64
MIN_LOGIT = -60  # below the best species, so that no taxon's probability is zero


class Members:
    """The rows of a table of species that each taxon holds."""

    def __init__(self, lineages: Ints) -> None:
        self.known: dict[tuple[int, int], Ints] = {}
        self.columns = np.ascontiguousarray(lineages.T, np.int32)

    def __call__(self, level: int, taxon: int) -> Ints:
        if taxon == GAP:
            return np.zeros(0, int)
        if (level, taxon) not in self.known:
            self.known[level, taxon] = np.flatnonzero(self.columns[level] == taxon)
        return self.known[level, taxon]


@dataclass(frozen=True)
class Picture:
    """The probabilities that a figure's picture alone gives."""

    defaults: Floats  # of the model's own species
    candidates: Floats


class Pictures:
    def __init__(self, judge: Judge, taxa: pd.DataFrame) -> None:
        self.judge = judge
        exemplars, is_narrowed = judge.model.exemplars.table, judge.is_narrowed
        plates = exemplars[exemplars["kind"] == PLATE].reindex(columns=list(LEVELS))
        tables = [judge.defaults.table, taxa, plates, *[judge.candidates.table] * is_narrowed]
        codes = lineage_codes(pd.concat([table[list(LEVELS)] for table in tables]))
        species, self.lineages, drawn, chosen = np.split(codes, np.cumsum([*map(len, tables[:3])]))
        self.species, self.candidates = species, Members(chosen if is_narrowed else species)

        # A run of species of one genus is summed once, and the higher taxa from those sums.
        self.starts = np.flatnonzero(np.diff(species[:, :-1], axis=0, prepend=-2).any(axis=1))
        self.groups = species[self.starts, :-1].T + 1  # `GAP` comes first
        self.sizes = codes.max(axis=0) + 2
        self.rows = np.full(self.sizes[-1], GAP)
        self.rows[species[:, -1]] = np.arange(len(species))
        # Before the picture is seen, what has been drawn is as likely as all species together.
        counts = np.bincount(drawn[:, -1] + 1, minlength=self.sizes[-1])[species[:, -1] + 1]
        before = 1 / len(species) + counts / np.maximum(counts.sum(), 1)
        self.before = self.masses(before / before.sum(), np.arange(len(taxa)))

    def of(self, features: list[Floats]) -> Iterator[Picture]:
        judge = self.judge
        for start in range(0, len(features), BLOCK):
            block = np.array(features[start : start + BLOCK])
            defaults = chosen = _probabilities(judge.defaults.scores(block))
            if judge.is_narrowed:
                chosen = _probabilities(judge.candidates.scores(block))
            yield from map(Picture, defaults, chosen, strict=True)

    def masses(self, probabilities: Floats, taxa: Ints) -> Floats:
        """(taxa, levels): the probability of each taxon's lineage; 0 where the model has none."""
        sums, lineages = np.add.reduceat(probabilities, self.starts), self.lineages[taxa]
        masses = [
            np.bincount(groups, sums, size)[codes + 1]
            for groups, size, codes in zip(self.groups, self.sizes, lineages.T, strict=False)
        ]
        rows = self.rows[lineages[:, -1]]
        masses.append(probabilities[rows] * (rows != GAP))
        return np.column_stack(masses) * (lineages != GAP)

    def lifts(self, masses: Floats, taxa: Ints) -> Floats:
        """(taxa, 1 + levels): how much likelier the picture makes all animals, then each level.

        Where the model has no such taxon, the one above stands for it.
        """
        before, lifts = self.before[taxa], np.ones((len(taxa), 1 + len(LEVELS)))
        np.divide(masses, before, out=lifts[:, 1:], where=before > 0)
        for level in np.flatnonzero((before == 0).any(axis=0)):
            missing = before[:, level] == 0
            lifts[missing, level + 1] = lifts[missing, level]
        return lifts


def _probabilities(scores: Floats) -> Floats:
    raised = (scores - scores.max(axis=1, keepdims=True)).astype(np.float32)
    np.exp(raised.clip(MIN_LOGIT, out=raised), out=raised)
    raised /= raised.sum(axis=1, keepdims=True)
    return raised
