"""A figure's shortlist and safe answer, once its names are believed to some degree."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from zice.arrays import Bools, Floats, Ints
from zice.labelling.captions.pictures import Picture, Pictures
from zice.labelling.judge import UNCALIBRATED, UNFAMILIAR, UNSURE, Verdict, top_rows
from zice.ranks import CLASS, LEVELS, SPECIES
from zice.taxonomy.tree import GAP

MIN_SHARE = 1e-3
# A name that gives only a genus or a family often means a species that is no candidate.
CANDIDATES_SHARE = 0.5
LEVEL_NUMBERS = np.arange(len(LEVELS))


class Reviser:
    """`shares` are the probabilities that a figure is of each of `taxa` because a name says so.

    What they leave of 1 is the picture's alone.
    """

    def __init__(self, pictures: Pictures, taxa: pd.DataFrame) -> None:
        self.pictures, self.judge, self.taxa = pictures, pictures.judge, taxa
        self.names = taxa[list(LEVELS)].to_numpy(object, na_value=None)
        self.depths = np.where(pictures.lineages == GAP, -1, LEVEL_NUMBERS).max(axis=1)
        self.added: dict[int, int] = {}  # the species that are no candidates, with their new rows
        self.members: dict[str, dict[str, int]] = {}  # by rank, a species of each taxon

    def shortlist(self, verdict: Verdict, picture: Picture, taxa: Ints, shares: Floats) -> Verdict:
        """The picture divides a genus or a family among its candidates."""
        new: dict[int, float] = defaultdict(float)
        listed, gains, rest = [np.array(verdict.shortlist)], [np.zeros(len(verdict.shortlist))], 1.0
        kept = (shares >= MIN_SHARE) & (self.depths[taxa] >= 0)
        for taxon, share in zip(taxa[kept].tolist(), shares[kept].tolist(), strict=True):
            if self._is_new(taxon):
                new[taxon] += share
            elif len(rows := self._candidates(taxon)):
                within = picture.candidates[rows].astype(float)
                listed.append(rows)
                part = 1 if self.depths[taxon] == SPECIES else CANDIDATES_SHARE
                gains.append(part * share * within / within.sum())
            else:
                continue
            rest -= share
        rows, places = np.unique(np.concatenate(listed), return_inverse=True)
        known = np.bincount(places, np.concatenate(gains)) + rest * picture.candidates[rows]
        values = np.append(known, list(new.values()))
        best = top_rows(values, self.judge.top)
        shortlist = [
            int(rows[n]) if n < len(rows) else self._add(list(new)[n - len(rows)]) for n in best
        ]
        return replace(verdict, shortlist=shortlist, probabilities=values[best].tolist())

    def safe_answer(self, verdict: Verdict, masses: Floats, taxa: Ints, shares: Floats) -> Verdict:
        """A finer one within the picture's own, if names and picture together are sure enough."""
        named = shares[self.depths[taxa] >= 0].sum()
        # Where the names count for less than the picture, its calibrated answer is the better one.
        if verdict.withheld in {UNCALIBRATED, UNFAMILIAR} or named < 1 - named:
            return verdict
        lineages, excluded = self.pictures.lineages[taxa], self.excluded(verdict, taxa)
        reached = LEVELS.index(verdict.safe_rank) if verdict.safe_rank else -1
        for level in range(SPECIES, reached, -1):
            codes, groups = np.unique(lineages[:, level], return_inverse=True)
            totals = (np.bincount(groups, shares) * (codes != GAP))[groups]
            best = totals.argmax()
            probability = totals[best] + (1 - named) * masses[best, level]
            is_candidate = not self.judge.is_narrowed or len(self._members(taxa[best], level))
            if probability >= self.judge.reliability and is_candidate and not excluded[best]:
                return replace(
                    verdict,
                    safe_rank=LEVELS[level],
                    safe_taxon=self.names[taxa[best], level],
                    safe_probability=min(float(probability), 1.0),
                    withheld=None,
                )
        return verdict

    def shared_answer(self, verdict: Verdict, taxon: int) -> Verdict:
        """The finest taxon that holds both the safe answer and a likely one that it excludes."""
        seen = self._seen(verdict)
        agrees = (self.pictures.lineages[taxon] == seen) & (seen != GAP)
        if not agrees.any():
            return verdict.without_safe_answer(UNSURE)
        level = np.flatnonzero(agrees)[-1]
        return replace(verdict, safe_rank=LEVELS[level], safe_taxon=self.names[taxon, level])

    def excluded(self, verdict: Verdict, taxa: Ints) -> Bools:
        """Those that cannot be true together with the safe answer."""
        return np.logical_or.reduce(self._clashes(verdict, taxa), axis=1)

    def clashing_taxon(self, verdict: Verdict, taxon: int) -> str:
        """The finest in a taxon's lineage that the safe answer excludes."""
        return self.names[taxon][self._clashes(verdict, np.array([taxon]))[0]][-1]

    def finish(self) -> None:
        """Let the judge's table hold the species that were added to shortlists."""
        if self.added:
            added = self.taxa.iloc[list(self.added)]
            self.judge.species = pd.concat([self.judge.species, added], ignore_index=True)

    def _clashes(self, verdict: Verdict, taxa: Ints) -> Bools:
        """(taxa, levels): where a taxon's lineage is known to differ from the safe answer's."""
        lineages, seen = self.pictures.lineages[taxa], self._seen(verdict)
        return (lineages != seen) & (lineages != GAP) & (seen != GAP)

    def _seen(self, verdict: Verdict) -> Ints:
        """The lineage of the picture's own safe answer."""
        if not ((rank := verdict.safe_rank) and verdict.safe_taxon):
            return np.full(len(LEVELS), GAP)
        if rank not in self.members:
            names = self.judge.defaults.table[rank].tolist()
            self.members[rank] = {name: row for row, name in enumerate(names)}
        lineage = self.pictures.species[self.members[rank][verdict.safe_taxon]]
        return np.where(LEVELS.index(rank) >= LEVEL_NUMBERS, lineage, GAP)

    def _is_new(self, taxon: int) -> bool:
        """A species of the backbone joins the model's candidates, but never the user's."""
        is_species = self.depths[taxon] == SPECIES
        return is_species and not self.judge.is_narrowed and not len(self._members(taxon, SPECIES))

    def _members(self, taxon: int, level: int) -> Ints:
        return self.pictures.candidates(level, self.pictures.lineages[taxon, level])

    def _candidates(self, taxon: int) -> Ints:
        """Those of the taxon, or else of the finest one above it that has any, up to the order."""
        depth = self.depths[taxon]
        for level in range(depth, min(depth - 1, CLASS), -1):
            if len(rows := self._members(taxon, level)):
                break
        return rows

    def _add(self, taxon: int) -> int:
        return self.added.setdefault(taxon, len(self.judge.species) + len(self.added))
