"""A figure's shortlist and safe answer, once its names are believed to some degree."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from zice.arrays import Bools, Floats, Ints
from zice.labelling.captions.pictures import Picture, Pictures
from zice.labelling.judge import UNCALIBRATED, UNFAMILIAR, Verdict, top_rows
from zice.ranks import LEVELS, SPECIES
from zice.taxonomy.tree import GAP

MIN_SHARE = 1e-3


class Reviser:
    """`shares` are the probabilities that the figure is one of `taxa` because a name says so."""

    def __init__(self, pictures: Pictures, taxa: pd.DataFrame) -> None:
        self.pictures, self.judge, self.taxa = pictures, pictures.judge, taxa
        self.names = taxa[list(LEVELS)].to_numpy(object, na_value=None)
        self.depths = ((pictures.lineages != GAP) * np.arange(1, len(LEVELS) + 1)).max(axis=1) - 1
        self.is_narrowed = self.judge.candidates is not self.judge.defaults
        self.added: dict[int, int] = {}  # the species that are no candidates, with their new rows
        self.safe_lineages: dict[tuple[str, str], Ints] = {}

    def shortlist(self, verdict: Verdict, picture: Picture, taxa: Ints, shares: Floats) -> Verdict:
        """The picture divides a genus or a family among its candidates."""
        gains: dict[int, float] = defaultdict(float)
        kept = (shares >= MIN_SHARE) & (self.depths[taxa] >= 0)
        rest, boosted = 1 - shares[kept].sum(), np.zeros_like(picture.candidates)
        touched = [np.array(verdict.shortlist)]
        for taxon, share in zip(taxa[kept].tolist(), shares[kept].tolist(), strict=True):
            rows = self._candidates(taxon)
            if (
                self.depths[taxon] == SPECIES
                and not self.is_narrowed
                and not self._holds(taxon, SPECIES)
            ):
                gains[taxon] += share
            elif len(rows):
                within = picture.candidates[rows]
                boosted[rows] += share * (within / within.sum())
                touched.append(rows)
            else:
                rest += share
        rows = np.unique(np.concatenate(touched))
        values = np.append(boosted[rows] + rest * picture.candidates[rows], list(gains.values()))
        best, added = top_rows(values, self.judge.top), list(gains)
        shortlist = [
            int(rows[n]) if n < len(rows) else self._add(added[n - len(rows)]) for n in best
        ]
        return replace(
            verdict, shortlist=shortlist, probabilities=values[best].clip(max=1).tolist()
        )

    def safe_answer(self, verdict: Verdict, masses: Floats, taxa: Ints, shares: Floats) -> Verdict:
        """A finer one within the picture's own, if names and picture together are sure enough."""
        if verdict.withheld in {UNCALIBRATED, UNFAMILIAR}:
            return verdict
        lineages, excluded = self.pictures.lineages[taxa], self.clashes(verdict, taxa).any(axis=1)
        reached = LEVELS.index(verdict.safe_rank) if verdict.safe_rank else -1
        for level in range(SPECIES, reached, -1):
            placed = np.flatnonzero(lineages[:, level] != GAP)
            if shares[placed].sum() < 0.5:
                continue
            totals = np.bincount(
                codes := np.unique(lineages[placed, level], return_inverse=True)[1], shares[placed]
            )
            best = placed[np.argmax(codes == totals.argmax())]
            probability = (
                totals.max() + (1 - shares[self.depths[taxa] >= 0].sum()) * masses[best, level]
            )
            is_candidate = not self.is_narrowed or self._holds(taxa[best], level)
            if probability >= self.judge.reliability and is_candidate and not excluded[best]:
                return replace(
                    verdict,
                    safe_rank=LEVELS[level],
                    safe_taxon=self.names[taxa[best], level],
                    safe_probability=min(float(probability), 1),
                    withheld=None,
                )
        return verdict

    def clashing_taxon(self, verdict: Verdict, taxon: int) -> str:
        """The finest in a taxon's lineage that the safe answer excludes."""
        return self.names[taxon][self.clashes(verdict, np.array([taxon]))[0]][-1]

    def clashes(self, verdict: Verdict, taxa: Ints) -> Bools:
        """(taxa, levels): where both a taxon's lineage and the safe answer's are known, and differ."""
        lineages = self.pictures.lineages[taxa]
        if not (verdict.safe_rank and verdict.safe_taxon):
            return np.zeros(lineages.shape, bool)
        seen = self._lineage(verdict.safe_rank, verdict.safe_taxon)
        return (lineages != seen) & (lineages != GAP) & (seen != GAP)

    def finish(self) -> None:
        """Let the judge's table hold the species that were added to shortlists."""
        if self.added:
            added = self.taxa.iloc[list(self.added)]
            self.judge.species = pd.concat([self.judge.species, added], ignore_index=True)

    def _lineage(self, rank: str, taxon: str) -> Ints:
        if (rank, taxon) not in self.safe_lineages:
            row = np.argmax(self.judge.defaults.table[rank] == taxon)
            is_above = np.arange(len(LEVELS)) <= LEVELS.index(rank)
            self.safe_lineages[rank, taxon] = np.where(is_above, self.pictures.species[row], GAP)
        return self.safe_lineages[rank, taxon]

    def _holds(self, taxon: int, level: int) -> bool:
        return len(self.pictures.candidates(level, self.pictures.lineages[taxon, level])) > 0

    def _candidates(self, taxon: int) -> Ints:
        """Those of the taxon, or else of the finest one above it that has any."""
        lineage = self.pictures.lineages[taxon]
        found = (
            self.pictures.candidates(n, lineage[n])
            for n in range(SPECIES, 1, -1)
            if lineage[n] != GAP
        )
        return next((rows for rows in found if len(rows)), np.zeros(0, int))

    def _add(self, taxon: int) -> int:
        return self.added.setdefault(taxon, len(self.judge.species) + len(self.added))
