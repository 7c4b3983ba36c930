"""One row of a table of decisions."""

from dataclasses import dataclass, field
from typing import NamedTuple

from zice.images.boxes import Box

ACCEPTED, CORRECTED = "accepted", "corrected"
WRONG, UNIDENTIFIABLE = "wrong", "cannot be identified"
NO_ANIMAL, DROPPED = "not an animal", "dropped"
SKIPPED, REDRAWN, UNDONE = "skipped", "redrawn", "undone"
NAMINGS = (ACCEPTED, CORRECTED)
OPINIONS = (*NAMINGS, WRONG, UNIDENTIFIABLE, NO_ANIMAL, DROPPED)
DECISIONS = (*OPINIONS, SKIPPED, REDRAWN, UNDONE)

Lineage = tuple[str | None, ...]  # from the kingdom to the species; None is a gap


class Place(NamedTuple):
    scan: str  # what the labels call it
    file: str  # where it lay, perhaps relative to the table
    table: str  # the file of decisions, or "" for a DataFrame


@dataclass(frozen=True, kw_only=True, eq=False)
class Act:
    """A blank cell is "". An act of format 1 has no digest, and means a whole scan."""

    decision: str
    name: str = ""  # of a `WRONG` act, the answer that it rejects
    rank: str = ""
    above: tuple[str, ...] = ()  # the taxa above the name
    identified_by: str = ""
    date: str = ""
    time: str = ""  # in UTC, always in one layout, so that it sorts as text
    places: frozenset[Place]  # one for each copy of the row, since the scan may have moved
    digest: str = ""
    figure: str = ""
    box: Box | None = None
    redrawn_box: Box | None = None
    rotation: int = 0
    id: str = ""
    replaces: tuple[str, ...] = ()
    rows: dict[int, int] = field(default_factory=dict)  # its last row in each table that holds it
    lineage: Lineage = ()  # the name's, as far as the backbone knows it
    unknown: str = ""  # why the backbone does not know the name itself

    @property
    def place(self) -> Place:
        return min(self.places)

    @property
    def taxa(self) -> set[str]:
        """The name and all above it."""
        known = {taxon for taxon in self.lineage if taxon}
        return known | {self.name} if self.unknown else known

    @property
    def order(self) -> tuple[str, ...]:
        """Sorts acts by age, and alike in whatever order their tables came."""
        return self.time or self.date, self.id, self.identified_by, self.decision, self.name

    def __str__(self) -> str:
        what = self.name if self.decision in NAMINGS else self.decision
        if self.decision == WRONG and self.name:
            what = f"not {self.name}"
        about = ", ".join(filter(None, [self.identified_by, self.date]))
        return f"{what} ({about})" if about else what
