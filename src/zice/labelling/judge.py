"""From a scan's features to its shortlist, its content and its safe answer."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from zice.arrays import Floats
from zice.evaluation.safe import NO_ANSWER, Guesses
from zice.labelling.content import ANIMAL
from zice.labelling.final import NOT_ANIMAL, PLATE, FinalModel, familiarity, must_be_sure
from zice.labelling.ranker import Candidates
from zice.ranks import LEVELS
from zice.taxonomy.tree import lineage_codes

NO_ANIMAL_FOUND = "no animal was found"
UNCALIBRATED = "the model learnt from too few plates to know how far it can be trusted"
UNFAMILIAR = "unlike the plates that the model learnt from"
UNSURE = "not sure enough at any rank"
NO_CANDIDATE = "the safe answer holds none of the candidates"
CONTRADICTED = "the picture contradicts the name"


@dataclass(frozen=True, kw_only=True)
class Verdict:
    shortlist: list[int] = field(default_factory=list)  # rows of the judge's `species`
    probabilities: list[float] = field(default_factory=list)
    safe_rank: str | None = None
    safe_taxon: str | None = None
    safe_probability: float | None = None
    content: str | None = None
    withheld: str | None = None  # why there is no safe answer
    caption_species: str | None = None  # what the name that came with the scan means today
    contradicted: bool = False  # whether the picture rules out what that name means

    def without_safe_answer(self, why: str) -> Verdict:
        return replace(self, safe_rank=None, safe_taxon=None, safe_probability=None, withheld=why)


class Judge:
    """The shortlist is of the `chosen` candidates, if any. The safe answer never is.

    It comes from the model's default candidates, as it did in calibration, since a short list of
    candidates would make any scan look certain.
    """

    def __init__(
        self, model: FinalModel, chosen: Candidates | None, top: int, reliability: float
    ) -> None:
        self.model, self.top, self.reliability = model, top, reliability
        self.defaults = model.ranker.candidates(model.species)
        self.candidates, self.is_narrowed = chosen or self.defaults, chosen is not None
        tables = [model.species, *([chosen.table] if chosen else [])]
        codes = lineage_codes(pd.concat([table[list(LEVELS)] for table in tables]))
        self.lineages = codes[: len(model.species)]
        self.candidate_taxa = [
            set(taxa) for taxa in codes[-len(self.candidates.table) :].T.tolist()
        ]
        # What shortlists index: the candidates, then any species that only a caption brought.
        self.species = self.candidates.table
        self.known = [model.exemplars.of_kind(kind) for kind in (PLATE, NOT_ANIMAL)]

    def __call__(self, features: Floats) -> Iterator[Verdict]:
        """For features of unit length."""
        scores = self.defaults.scores(features)
        ranked = self.candidates.scores(features) if self.is_narrowed else scores
        contents = self.model.content(features).tolist() if self.model.content else None
        for number, answer in enumerate(self._safe_answers(features, scores)):
            content = contents[number] if contents else None
            if content not in (None, ANIMAL):
                yield Verdict(content=content, withheld=NO_ANIMAL_FOUND)
                continue
            rows = top_rows(ranked[number], self.top)
            probabilities = softmax(ranked[number])[rows].tolist()
            yield replace(answer, shortlist=rows, probabilities=probabilities, content=content)

    def _safe_answers(self, features: Floats, scores: Floats) -> Iterator[Verdict]:
        model, calibration = self.model, self.model.calibration
        if not calibration:
            yield from [Verdict(withheld=UNCALIBRATED)] * len(features)
            return
        guesses = Guesses.of(scores, self.lineages)
        strict = must_be_sure(guesses, model.species, self.lineages)
        levels = calibration.safe_levels(guesses, self.reliability, strict)
        probabilities, members = (
            calibration.probability(guesses),
            guesses.members(levels, self.lineages),
        )
        unfamiliar = np.zeros(len(features), bool)
        if model.min_familiarity is not None:
            unfamiliar = familiarity(features, *self.known) < model.min_familiarity
        for number, level in enumerate(levels):
            if unfamiliar[number]:
                yield Verdict(withheld=UNFAMILIAR)
            elif level == NO_ANSWER:
                yield Verdict(withheld=UNSURE)
            elif guesses.taxa[number, level] not in self.candidate_taxa[level]:
                yield Verdict(withheld=NO_CANDIDATE)
            else:
                yield Verdict(
                    safe_rank=LEVELS[level],
                    safe_taxon=model.species[LEVELS[level]].iloc[members[number]],
                    safe_probability=float(probabilities[number, level]),
                )


def top_rows(scores: Floats, top: int) -> list[int]:
    """The highest first, and ties in their own order."""
    count = min(top, len(scores))
    rows = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return rows[np.argsort(-scores[rows], kind="stable")[:count]].tolist()
