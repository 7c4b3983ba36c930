"""The names that come with a scan, and how likely each is to be that of each figure."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from zice.arrays import Bools, Floats
from zice.dataset.inferred import OPEN_OUTCOMES
from zice.labelling.captions.placement import Placement
from zice.labelling.scans import Scan
from zice.taxonomy.matching import match_names
from zice.taxonomy.printed.mentions import IN_PROSE, Mention, find_mentions
from zice.taxonomy.printed.vocabulary import Vocabulary
from zice.taxonomy.tails import HYBRID

OTHERS_WEIGHT = 0.03  # of a name that is not tied to a figure which has its own, or tied to another


@dataclass(frozen=True)
class Named:
    """A scan with figures and names. Those of its catalogue come first."""

    scan: Scan
    mentions: list[Mention]
    catalogued: int
    tied: Bools  # (figures, mentions)

    @cached_property
    def is_open(self) -> Bools:
        """(figures, mentions): the names that may be each figure's, if the layout is read right."""
        is_printed = np.arange(len(self.mentions)) >= self.catalogued
        has_own = (self.tied & is_printed).any(axis=1, keepdims=True)
        return self.tied | (~self.tied.any(axis=0) & ~(has_own & is_printed))

    @property
    def in_key(self) -> Bools:
        """The Latin names that are tied to no figure."""
        is_latin = np.array([mention.is_latin and mention.is_caption for mention in self.mentions])
        return is_latin & ~self.tied.any(axis=0)

    @cached_property
    def weights(self) -> Floats:
        """(figures, mentions): each name's share of the trust that a caption gets."""
        weights = np.where(self.is_open, 1, OTHERS_WEIGHT) * [m.weight for m in self.mentions]
        return weights / weights.sum(axis=1, keepdims=True).clip(1)


def named_scans(scans: list[Scan], vocabulary: Vocabulary) -> list[Named]:
    scans = [scan for scan in scans if scan.figures and (scan.lines or "name" in scan.record)]
    listed = _catalogued({s.record["name"] for s in scans if "name" in s.record}, vocabulary)
    named = []
    for scan in scans:
        layout, given = Placement(scan), listed.get(scan.record.get("name", ""), [])
        printed = find_mentions([block.rows for block in layout.blocks], vocabulary)
        owners = [(mention, layout.by_number(mention)) for mention in given]
        owners += layout.owners(printed)
        if owners:
            figures = range(len(scan.figures))
            # A lone figure has no neighbours to be told from, and prose is about no one figure.
            tied = [
                [
                    len(figures) > 1 and mention.weight > IN_PROSE and n in own
                    for mention, own in owners
                ]
                for n in figures
            ]
            named.append(
                Named(scan, [mention for mention, _ in owners], len(given), np.array(tied))
            )
    return named


def _catalogued(cells: set[str], vocabulary: Vocabulary) -> dict[str, list[Mention]]:
    """A cell is one Latin name, unless it is a list of names or an English name."""
    mentions = {cell: [Mention(text=cell, names={cell: 1})] for cell in cells}
    if cells:
        matches = match_names(cells, vocabulary.backbone, suggest=False)
        is_open = matches["outcome"].isin(OPEN_OUTCOMES) & (matches["notes"] != HYBRID)
        for cell in matches["name"][is_open]:
            (found,) = find_mentions([cell.splitlines()], vocabulary)
            if len(found) > 1 or (found and not found[0].is_latin):
                mentions[cell] = [replace(mention, weight=1) for mention in found]
    return mentions
