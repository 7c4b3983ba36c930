"""Each figure's current identification, and its history."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from zice.errors import ZiceError
from zice.labelling.darwin_core.joining import Subject
from zice.labelling.darwin_core.labels import LabelledFigure, Row
from zice.labelling.decisions.acts import ACCEPTED, NAMINGS, WRONG, Act, Lineage
from zice.labelling.decisions.merging import Merged
from zice.labelling.decisions.taxa import RANKS, Named, place_names
from zice.labelling.model import SavedModel
from zice.ranks import LINEAGE
from zice.storage.cache import cache_key
from zice.version import __version__

IDENTIFICATION = [
    *("identificationID", "scientificName", "taxonRank", *LINEAGE, "identifiedBy"),
    *("dateIdentified", "identificationVerificationStatus", "identificationRemarks"),
]
BY_MACHINE, VERIFIED = "unverified machine identification", "verified by a person"
DISPUTED, SUPERSEDED = "disputed", "superseded"
FROM_PICTURE = "From an illustration"


def safe_lineages(subjects: Sequence[Subject], model: SavedModel) -> dict[LabelledFigure, Lineage]:
    """Each safe answer's lineage: a shortlisted species', or else the backbone's."""
    found, asked = {}, dict[LabelledFigure, Named]()
    for figure in (subject.labelled for subject in subjects):
        if not (figure and (taxon := figure.cells["safe_taxon"])):
            continue
        rank = figure.cells["safe_rank"]
        depth = RANKS.index(rank) + 1 if rank in RANKS else len(RANKS)
        if listed := [lineage for lineage in figure.shortlist if lineage[depth - 1] == taxon]:
            found[figure] = _cut(listed[0], depth)
        else:
            # Of homonyms, the one whose lineage is most like that of the first guess.
            guess = figure.shortlist[0][:depth] if figure.shortlist else ()
            asked[figure] = taxon, rank, tuple(filter(None, guess))
    placed = place_names(list(asked.values()), model.backbone)
    for figure, (lineage, unknown) in zip(asked, placed, strict=True):
        if unknown:
            raise ZiceError(
                f"The labels name `{asked[figure][0]}`, which {model.folder} cannot place. Give "
                "the model that made them."
            )
        found[figure] = lineage
    return found


def identifications(subject: Subject, safe: Lineage | None) -> tuple[Row | None, list[Row]]:
    """The current one, unless the figure is not to be published, and all from the oldest.

    `identificationID` is unique within the figure.
    """
    merged = subject.decided.merged if subject.decided else Merged([], [], False)
    history = [_by_machine(subject, safe, merged)] if safe else []
    if not merged.standing:
        return (history[0] if history else None), history
    people = {row["identificationID"]: row for row in _by_people(merged)}
    history += people.values()
    if merged.current and not merged.current.unknown:
        alike = [a for a in _named(merged.standing) if a.lineage == merged.current.lineage]
        return people[_key(merged.current)] | {"identifiedBy": _names(alike)}, history
    if merged.conflict and not merged.on_other_box and _named(merged.standing) == merged.standing:
        history.append(_common_ground(merged.standing))
        return history[-1], history
    return None, history


def _by_machine(subject: Subject, safe: Lineage, merged: Merged) -> Row:
    assert subject.labelled
    remarks = [f"{FROM_PICTURE}, with probability {subject.labelled.cells['safe_probability']}"]
    remarks += [str(act) for act in merged.standing if act.decision == WRONG]
    return _taxon(safe) | {
        "identificationID": "machine",
        "identifiedBy": f"ZICE {__version__} (machine)",
        "dateIdentified": subject.scan.date,
        "identificationVerificationStatus": BY_MACHINE,
        "identificationRemarks": "; ".join(remarks),
    }


def _by_people(merged: Merged) -> Iterator[Row]:
    for act in _named(merged.history):
        status = DISPUTED if merged.conflict else VERIFIED
        accepted = "; a machine's suggestion that a person accepted" * (act.decision == ACCEPTED)
        yield _taxon(act.lineage) | {
            "identificationID": _key(act),
            "identifiedBy": act.identified_by,
            "dateIdentified": act.date,
            "identificationVerificationStatus": status if act in merged.standing else SUPERSEDED,
            "identificationRemarks": FROM_PICTURE + accepted,
        }


def _common_ground(acts: list[Act]) -> Row:
    """The finest taxon that holds every name, which is right if any of them is."""
    ranks = zip(*(act.lineage for act in acts), strict=True)
    depth = len(list(takewhile(lambda taxa: len(set(taxa)) == 1, ranks)))
    return _taxon(_cut(acts[0].lineage, max(depth, 1))) | {
        "identificationID": DISPUTED,
        "identifiedBy": _names(acts),
        "dateIdentified": max(act.date for act in acts),
        "identificationVerificationStatus": DISPUTED,
        "identificationRemarks": f"The taxon that holds each of: {'; '.join(map(str, acts))}",
    }


def _named(acts: list[Act]) -> list[Act]:
    return [act for act in acts if act.decision in NAMINGS and not act.unknown]


def _names(acts: list[Act]) -> str:
    people = {act.identified_by.casefold(): act.identified_by for act in acts if act.identified_by}
    return " | ".join(people.values())


def _key(act: Act) -> str:
    """The same for an act of format 1 and for the page's copy of it."""
    return cache_key([act.identified_by.casefold(), act.date, act.lineage])


def _cut(lineage: Lineage, depth: int) -> Lineage:
    return lineage[:depth] + (None,) * (len(RANKS) - depth)


def _taxon(lineage: Lineage) -> Row:
    taxa = {rank: taxon for rank, taxon in zip(RANKS, lineage, strict=True) if taxon}
    rank, name = list(taxa.items())[-1]
    return taxa | {"scientificName": name, "taxonRank": rank}
