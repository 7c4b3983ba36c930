"""Give names their lineages."""

from collections.abc import Sequence
from dataclasses import replace

from zice.labelling.decisions.acts import NAMINGS, WRONG, Act, Lineage
from zice.ranks import LINEAGE
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.homonyms import match_under, with_rank

RANKS = (*LINEAGE, "species")

Named = tuple[str, str, tuple[str, ...]]  # a name, its rank, and taxa above it
Placed = tuple[Lineage, str]  # and why the backbone does not know the name, if it does not


def with_lineages(acts: Sequence[Act], backbone: Backbone) -> list[Act]:
    named = [act for act in acts if act.name and act.decision in (*NAMINGS, WRONG)]
    placed = place_names([(act.name, act.rank, act.above) for act in named], backbone)
    found = {
        act: replace(act, lineage=lineage, unknown=unknown)
        for act, (lineage, unknown) in zip(named, placed, strict=True)
    }
    return [found.get(act, act) for act in acts]


def place_names(names: Sequence[Named], backbone: Backbone) -> list[Placed]:
    """A name counts for more than the taxa above it, which an edit by hand leaves stale.

    One that the backbone lacks gets the lineage of its genus, or of the finest taxon above it.
    """
    found = _match(set(names), backbone)
    lacking = {named: _parents(named) for named, (lineage, _) in found.items() if not any(lineage)}
    parents = _match({parent for options in lacking.values() for parent in options}, backbone)
    for (name, rank, above), options in lacking.items():
        known = (parents[parent][0] for parent in options if any(parents[parent][0]))
        lineage, unknown = next(known, ()), found[name, rank, above][1]
        genus = name.partition(" ")[0]
        # A checklist may bring a species that the backbone lacks. It then comes with its lineage.
        if lineage and rank == "species" and above[-1:] == (genus,) and not unknown:
            found[name, rank, above] = (*lineage[:-2], genus, name), ""
        else:
            found[name, rank, above] = lineage, unknown or "the model does not know it"
    return [found[named] for named in names]


def _parents(named: Named) -> list[Named]:
    """From the finest."""
    name, _, above = named
    genus = [(name.partition(" ")[0], "genus", above)] if " " in name else []
    return [*genus, *((taxon, "", above) for taxon in reversed(above))]


def _match(names: set[Named], backbone: Backbone) -> dict[Named, Placed]:
    if not names:
        return {}
    texts, above = zip(*((with_rank(name, rank), taxa) for name, rank, taxa in names), strict=True)
    matches = match_under(texts, above, backbone).fillna("")
    return {
        named: (tuple(row[rank] or None for rank in RANKS), "" if row["kingdom"] else row["notes"])
        for named, row in zip(names, matches.to_dict("records"), strict=True)
    }
