"""Let the names that come with each figure inform its verdict."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from zice.arrays import Bools, Floats
from zice.labelling.captions.choosing import (
    LIKELY,
    contradicted,
    own_name,
    own_species,
    sure_species,
)
from zice.labelling.captions.meanings import ScanOptions, meanings
from zice.labelling.captions.names import Named, named_scans
from zice.labelling.captions.pictures import Picture, Pictures
from zice.labelling.captions.revising import Reviser
from zice.labelling.captions.weighing import ODDS, SAFE_ODDS, Weighed, beliefs, shared_out, weigh
from zice.labelling.judge import CONTRADICTED, Judge, Verdict
from zice.labelling.model import SavedModel
from zice.labelling.scans import Scan
from zice.ranks import SPECIES
from zice.taxonomy.printed.vocabulary import Vocabulary


def apply_captions(
    scans: list[Scan], model: SavedModel, judge: Judge, cache: Path | None = None
) -> None:
    """Set `caption` and revise `verdict` of each figure, whose picture alone has been judged."""
    vocabulary = Vocabulary(model.backbone, cache)
    if not (named := named_scans(scans, vocabulary)):
        return
    taxa, options = meanings(named, vocabulary)
    reviser = Reviser(Pictures(judge, taxa), taxa)
    pictures = reviser.pictures.of([f.features for each in named for f in each.scan.figures])
    for each, own in zip(named, options, strict=True):
        figures = each.scan.figures
        cases = [_case(each, figure.verdict, next(pictures), own, reviser) for figure in figures]
        odds = each.weights * [case.weighed.evidence * ~case.contradicted for case in cases]
        odds[[not figure.verdict.shortlist for figure in figures]] = 0
        shared = shared_out(odds, each.in_key)
        for number, (figure, case) in enumerate(zip(figures, cases, strict=True)):
            figure.caption = each.scan.record.get("name")
            if figure.verdict.shortlist:
                _revise(each, number, case, shared[number], reviser)
    reviser.finish()


@dataclass(frozen=True)
class _Case:
    """One figure's picture, beside the options of its scan's names."""

    picture: Picture
    options: ScanOptions
    masses: Floats  # (options, levels)
    weighed: Weighed
    excluded: Bools  # the options that the picture's own safe answer rules out
    contradicted: Bools  # and the names


def _case(
    named: Named, alone: Verdict, picture: Picture, options: ScanOptions, reviser: Reviser
) -> _Case:
    masses = reviser.pictures.masses(picture.defaults, options.taxa)
    weighed = weigh(options, reviser.pictures.lifts(masses, options.taxa))
    excluded = reviser.excluded(alone, options.taxa)
    names = contradicted(named, options, weighed, excluded)
    return _Case(picture, options, masses, weighed, excluded, names)


def _revise(named: Named, number: int, case: _Case, odds: Floats, reviser: Reviser) -> None:
    figure, options, meant = named.scan.figures[number], case.options, case.weighed.meant
    believed, safely = beliefs(ODDS * odds), beliefs(SAFE_ODDS * odds)
    alone, taxa = figure.verdict, options.taxa
    shares = believed[options.name] * meant
    verdict = reviser.shortlist(alone, case.picture, taxa, shares)
    if (against := shares * case.excluded).sum() >= LIKELY:
        verdict = reviser.shared_answer(verdict, taxa[against.argmax()])
    else:
        verdict = reviser.safe_answer(verdict, case.masses, taxa, safely[options.name] * meant)

    name = own_name(named, number, believed, case.weighed.evidence)
    if name is None:
        # A catalogue lists all that a sheet shows, whereas OCR may have missed part of a key.
        listed = case.contradicted[: named.catalogued]
        figure.verdict = replace(verdict, contradicted=bool(len(listed) and listed.all()))
        return
    if named.catalogued != 1:
        figure.caption = named.mentions[name].text
    if not case.contradicted[name]:
        sure = sure_species(options, case.weighed, reviser.depths[taxa] == SPECIES)
        species = reviser.names[own_species(named, number, name, sure, believed), SPECIES]
        figure.verdict = replace(verdict, caption_species=species)
    elif name < named.catalogued and len(named.scan.figures) == 1:
        # The catalogue means this very figure, so either it or the picture is wrong.
        likeliest = np.argmax(options.shares * case.excluded * (options.name == name))
        other = reviser.clashing_taxon(alone, taxa[likeliest])
        reason = f"{CONTRADICTED}: it looks like {alone.safe_taxon}, and the name is of {other}"
        figure.verdict = replace(verdict.without_safe_answer(reason), contradicted=True)
    else:
        figure.verdict = replace(verdict, contradicted=True)
