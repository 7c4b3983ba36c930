"""Let the names that come with each figure inform its verdict."""

from dataclasses import replace

import numpy as np

from zice.arrays import Bools, Floats
from zice.labelling.captions.meanings import ScanOptions, meanings
from zice.labelling.captions.names import Named, named_scans
from zice.labelling.captions.pictures import Picture, Pictures
from zice.labelling.captions.revising import Reviser
from zice.labelling.captions.weighing import ODDS, SAFE_ODDS, Weighed, beliefs, weigh
from zice.labelling.judge import Judge, Verdict
from zice.labelling.model import SavedModel
from zice.labelling.scans import Scan
from zice.ranks import SPECIES
from zice.taxonomy.old_names.answers import MIN_PROBABILITY
from zice.taxonomy.printed.vocabulary import Vocabulary

CONTRADICTED = "the picture contradicts the name"
LIKELY = 0.5


def apply_captions(scans: list[Scan], model: SavedModel, judge: Judge) -> None:
    """Set `caption` and revise `verdict` of each figure, whose picture alone has been judged."""
    vocabulary = Vocabulary(model.backbone)
    if not (named := named_scans(scans, vocabulary)):
        return
    taxa, options = meanings(named, vocabulary)
    reviser = Reviser(Pictures(judge, taxa), taxa)
    pictures = reviser.pictures.of([f.features for each in named for f in each.scan.figures])
    for each, own in zip(named, options, strict=True):
        for number, figure in enumerate(each.scan.figures):
            figure.caption, picture = each.scan.record.get("name"), next(pictures)
            if figure.verdict.shortlist:
                figure.verdict, caption = _revised(each, number, own, picture, reviser)
                figure.caption = caption if caption and each.catalogued != 1 else figure.caption
    reviser.finish()


def _revised(
    named: Named, figure: int, options: ScanOptions, picture: Picture, reviser: Reviser
) -> tuple[Verdict, str | None]:
    """A figure's new verdict, and the name that is taken for its own."""
    taxa, alone = options.taxa, named.scan.figures[figure].verdict
    masses = reviser.pictures.masses(picture.defaults, taxa)
    weighed = weigh(options, reviser.pictures.lifts(masses, taxa))
    excluded = reviser.clashes(alone, taxa).any(axis=1)
    contradicted = _contradicted(options, weighed, excluded, reviser.depths[taxa] >= 0)
    odds = named.weights[figure] * weighed.evidence * ~contradicted
    believed, safely = beliefs(ODDS * odds), beliefs(SAFE_ODDS * odds)

    verdict = reviser.shortlist(alone, picture, taxa, believed[options.name] * weighed.meant)
    verdict = reviser.safe_answer(verdict, masses, taxa, safely[options.name] * weighed.meant)
    if (name := _own_name(named, figure, believed, weighed.evidence)) is None:
        return verdict, None
    is_own = options.name == name
    if not contradicted[name]:
        best = (weighed.meant * is_own).argmax()
        if weighed.meant[best] >= MIN_PROBABILITY["species"]:
            verdict = replace(verdict, caption_species=reviser.names[taxa[best], SPECIES])
    elif named.catalogued == len(named.scan.figures) == 1:
        # The catalogue means this very figure, so either it or the picture is wrong.
        other = reviser.clashing_taxon(alone, taxa[(options.shares * is_own * excluded).argmax()])
        reason = f"{CONTRADICTED}: it looks like {alone.safe_taxon}, and the name is of {other}"
        verdict = replace(verdict, safe_rank=None, safe_taxon=None, safe_probability=None)
        verdict = replace(verdict, withheld=reason)
    return replace(verdict, contradicted=bool(contradicted[name])), named.mentions[name].text


def _contradicted(options: ScanOptions, weighed: Weighed, excluded: Bools, placed: Bools) -> Bools:
    """The names that surely mean something that the picture's own safe answer has `excluded`."""
    against = np.maximum(*(options.sums(p * excluded) for p in (options.shares, weighed.meant)))
    fitting = options.sums(weighed.meant * (placed & ~excluded))
    return (against >= MIN_PROBABILITY["family"]) & (fitting < LIKELY)


def _own_name(named: Named, figure: int, believed: Floats, evidence: Floats) -> int | None:
    """The catalogue's one name, or the likeliest, or else the one that the figure is given."""
    if named.catalogued == 1:
        return 0
    if believed.sum() >= LIKELY:
        return int(believed.argmax())
    given = [
        number
        for number, mention in enumerate(named.mentions)
        if named.is_open[figure, number] and mention.is_caption
    ]
    latin = [number for number in given if named.mentions[number].is_latin]
    # A key may have lost the figure's own name, so the others say nothing against the picture.
    if len(latin or given) > 1 and len(named.scan.figures) > 1 and not named.catalogued:
        return None
    return max(latin or given, key=evidence.__getitem__, default=None)
