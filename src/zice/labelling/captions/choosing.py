"""Which of a scan's names is shown as a figure's caption, and which species that stands for."""

import numpy as np

from zice.arrays import Bools, Floats, Ints
from zice.labelling.captions.meanings import ScanOptions
from zice.labelling.captions.names import Named
from zice.labelling.captions.weighing import Weighed
from zice.taxonomy.old_names.answers import MIN_PROBABILITY
from zice.taxonomy.old_names.options import NONE

LIKELY = 0.5
MIN_EVIDENCE = 0.15
FOREIGN_SHARE = 0.05
MIN_KEY_BELIEF = 0.8  # among a key's names, which are often close relatives


def contradicted(named: Named, options: ScanOptions, weighed: Weighed, excluded: Bools) -> Bools:
    """The names that surely mean something that the picture's own safe answer has `excluded`."""
    against = np.maximum(*(options.sums(p * excluded) for p in (options.shares, weighed.meant)))
    fitting = options.sums(weighed.meant * (~excluded & (options.taxa != NONE)))
    # A safe answer is wrong now and then, and the picture then still suits the true name somewhat.
    # A catalogue's name is held to more, since its curator will want to hear of any doubt.
    is_unsuited = weighed.evidence < MIN_EVIDENCE
    is_unsuited[: named.catalogued] |= len(named.scan.figures) == 1
    return (against >= MIN_PROBABILITY["family"]) & (fitting < LIKELY) & is_unsuited


def own_name(named: Named, figure: int, believed: Floats, evidence: Floats) -> int | None:
    """The catalogue's one name, or the likeliest, or else the one that the figure is given."""
    if named.catalogued == 1:
        return 0
    given = [
        number
        for number, mention in enumerate(named.mentions)
        if named.is_open[figure, number] and mention.is_caption
    ]
    # An English name beside a Latin one mostly says the same.
    given = [number for number in given if named.mentions[number].is_latin] or given
    best = int(believed.argmax())
    if len(given) > 1 and len(named.scan.figures) > 1:
        is_same = [mention.text == named.mentions[best].text for mention in named.mentions]
        return best if believed[is_same].sum() >= MIN_KEY_BELIEF else None
    own = max(given, key=lambda number: (believed[number], evidence[number]), default=None)
    if own is None:
        return best if believed[best] >= LIKELY else None
    # An English name is shown where the picture takes the Latin one for something else's.
    is_better = named.is_open[figure, best] and believed[own] < FOREIGN_SHARE * believed[best]
    return best if is_better and believed[best] >= LIKELY else own


def own_species(named: Named, figure: int, name: int, meant: Ints, believed: Floats) -> int:
    """The species of a figure's own `name`, or of that name in the other language, or `NONE`.

    `meant` has each name's species where that is sure. No rival name may be nearly as likely.
    """
    if named.catalogued == 1:
        return int(meant[name])
    believed = believed * (named.is_open[figure] | (np.arange(len(believed)) == name))
    if meant[name] == NONE:
        kind = named.mentions[name].is_latin
        others = believed * (meant != NONE) * [m.is_latin != kind for m in named.mentions]
        if others.max() < believed[name] / 2 or not others.any():
            return NONE
        name = int(others.argmax())
    is_alike = np.array([m.is_latin == named.mentions[name].is_latin for m in named.mentions])
    agreeing = meant == meant[name]
    rivals = ~agreeing & (is_alike | (meant != NONE))
    is_sure = (
        believed[agreeing].sum() >= MIN_PROBABILITY["species"] * believed[agreeing | rivals].sum()
    )
    return int(meant[name]) if is_sure else NONE


def sure_species(options: ScanOptions, weighed: Weighed, is_species: Bools) -> Ints:
    """For each name the species that it means, if it is the figure's, or `NONE`."""
    species = np.full(len(weighed.evidence), NONE)
    is_sure = is_species & (weighed.meant >= MIN_PROBABILITY["species"])
    species[options.name[is_sure]] = options.taxa[is_sure]
    return species
