"""The model's verdicts as the review page takes them, with a row of `Taxa` for each name."""

from typing import Any

import pandas as pd

from zice.labelling.judge import Verdict
from zice.labelling.labeller import Labeller
from zice.labelling.review_data.taxa import Taxa
from zice.ranks import LEVELS


class Answers:
    def __init__(self, labeller: Labeller, verdicts: list[Verdict], known: pd.DataFrame) -> None:
        """`known` are the exemplars that the page may show."""
        listed = sorted({row for verdict in verdicts for row in verdict.shortlist})
        shortlisted = labeller.judge.species.iloc[listed]
        names = {name for v in verdicts for name in (v.safe_taxon, v.caption_species) if name}
        # A safe answer comes from the model's own species, which a list of candidates may lack.
        species = labeller.model.fitted.species
        answered = species[species[list(LEVELS)].isin(names).any(axis=1)]
        self.taxa = Taxa(labeller.model.backbone, known, pd.concat([shortlisted, answered]))
        self._candidates = dict(zip(listed, self.taxa.listed[: len(listed)].tolist(), strict=True))
        self._named = self.taxa.by_name(names)
        self.known = known.assign(taxon=self.taxa.pictured)

    def of(self, verdict: Verdict) -> dict[str, Any]:
        shortlist = [self._candidates[row] for row in verdict.shortlist]
        safe = self._row(verdict.safe_rank, verdict.safe_taxon, shortlist)
        scored = zip(shortlist, verdict.probabilities, strict=True)
        return {
            "safe": None if safe is None else [safe, round(verdict.safe_probability or 0, 3)],
            "shortlist": [[row, round(probability, 3)] for row, probability in scored],
            "captionSpecies": self._row("species", verdict.caption_species, shortlist),
            "withheld": verdict.withheld,
            "contradicted": verdict.contradicted,
        }

    def examples(self) -> dict[int, int]:
        """The row of an exemplar for each species on a shortlist that has one."""
        first = {taxon: row for row, taxon in self.known["taxon"].drop_duplicates().items()}
        return {taxon: first[taxon] for taxon in self._candidates.values() if taxon in first}

    def _row(self, rank: str | None, name: str | None, shortlist: list[int]) -> int | None:
        """Of homonyms, the one that holds the likeliest species."""
        rows = self._named.get((rank or "", name or ""))
        if not rows:
            return None
        held = (row for species in shortlist for row in self.taxa.lineage(species) if row in rows)
        return next(held, rows[0]) if len(rows) > 1 else rows[0]
