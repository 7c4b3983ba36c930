"""What stands when several people have decided on a figure. Export and training both follow it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from zice.labelling.decisions.acts import NAMINGS, OPINIONS, UNDONE, UNIDENTIFIABLE, WRONG, Act


@dataclass(frozen=True)
class Merged:
    history: list[Act]  # every opinion, from the oldest
    standing: list[Act]  # each person's latest, unless another person overruled it
    conflict: bool
    on_other_box: bool = False  # the conflict is that someone did not see the present box

    @property
    def current(self) -> Act | None:
        """The finest name, where all agree."""
        named = [act for act in self.standing if act.decision in NAMINGS and not self.conflict]
        return max(reversed(named), key=lambda act: len(act.taxa), default=None)


def in_force(acts: Sequence[Act]) -> list[Act]:
    """Of acts sorted from the oldest, those that are not undone. An undoing can be undone too."""
    cancelled: set[str] = set()
    for act in reversed(acts):
        if act.decision == UNDONE and act.id not in cancelled:
            cancelled.update(act.replaces)
    return [act for act in acts if act.decision != UNDONE and act.id not in cancelled]


def merge(acts: Sequence[Act]) -> Merged:
    """From the acts in force on one figure, which have their lineages."""
    history = [act for act in acts if act.decision in OPINIONS]
    by_person = defaultdict(list)
    for act in history:
        by_person[act.identified_by.casefold()].append(act)
    latest = {act for own in by_person.values() for act in _latest(own)}
    overruled = {other for act in history for other in act.replaces}
    standing = [act for act in history if act in latest and act.id not in overruled]
    # Where clocks disagree, two people may each seem to have overruled the other.
    standing = standing or [act for act in history if act in latest]
    return Merged(history, standing, not all(_agree(*pair) for pair in combinations(standing, 2)))


def _latest(acts: list[Act]) -> list[Act]:
    """One person's last act, or several where nothing tells which came last."""
    last = [act for act in acts if act.time and act.time == max(other.time for other in acts)]
    day = max((act.date for act in acts if not act.time), default="")
    if not last or day > last[0].date:
        last = [act for act in acts if not act.time and act.date == day]
    return [act for act in last if not any(_follows(other, act) for other in last)] or last


def _follows(later: Act, act: Act) -> bool:
    """Whether it is further down in some table. An edited copy of a row does not follow it."""
    rows = (later.rows[table] > row for table, row in act.rows.items() if table in later.rows)
    return not (act.id and act.id == later.id) and any(rows)


def _agree(first: Act, second: Act) -> bool:
    named, other = sorted((first, second), key=lambda act: act.decision not in NAMINGS)
    if other.decision in NAMINGS:
        return named.taxa <= other.taxa or other.taxa <= named.taxa
    if named.decision in NAMINGS:
        return other.decision == WRONG and not (other.name and other.taxa <= named.taxa)
    decisions = {first.decision, second.decision}
    return len(decisions) == 1 or decisions == {WRONG, UNIDENTIFIABLE}
