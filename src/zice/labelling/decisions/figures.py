"""Sort the acts on one scan by the figure that they mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from zice.errors import ZiceError
from zice.images.boxes import Box
from zice.labelling.decisions.acts import Act
from zice.labelling.decisions.merging import Merged, merge

MIN_OVERLAP = 0.5  # intersection over union


@dataclass(eq=False)
class DecidedFigure:
    labelled: int | None  # its place among the labels' figures, unless it is none of them
    first_box: Box | None  # when it was first decided on; None is the whole scan
    box: Box | None  # as last seen or drawn
    rotation: int = 0
    is_redrawn: bool = False
    acts: list[Act] = field(default_factory=list)

    @cached_property
    def merged(self) -> Merged:
        """An opinion on another box than the present one is a conflict."""
        merged = merge(self.acts)
        if self.is_redrawn and not all(_same(self._seen(act), self.box) for act in merged.standing):
            return replace(merged, conflict=True, on_other_box=True)
        return merged

    def _seen(self, opinion: Act) -> Box | None:
        """The last box that its author drew or decided on."""
        person = opinion.identified_by.casefold()
        own = [act.redrawn_box for act in self.acts if act.identified_by.casefold() == person]
        return next(filter(None, reversed(own)), opinion.box or self.first_box)


def decided_figures(
    acts: Sequence[Act], labelled: Sequence[Box | None]
) -> tuple[list[DecidedFigure], list[Act]]:
    """From a scan's acts in force, oldest first, and the boxes of its labels, if there are any.

    An act of format 1 needs a scan of one figure. Those that have none are returned apart.
    """
    figures: list[DecidedFigure] = []
    for act in (act for act in acts if act.digest):
        box, redrawn = act.box, act.redrawn_box
        if box is None and (labelled or figures):
            raise ZiceError(
                f"{act.place.table or 'Decisions'}: a row on `{act.place.scan}` has no `box`."
            )
        place = _best(box, labelled)
        near = (figure for figure in figures if figure.labelled == place)
        figure = _closest(box, [f for f in near if all(_same(box, a.box) for a in f.acts)])
        if figure is None:
            figures.append(figure := DecidedFigure(place, box, box))
        figure.acts.append(act)
        if redrawn or not figure.is_redrawn:
            figure.box, figure.rotation = redrawn or box, act.rotation
            figure.is_redrawn = bool(redrawn)

    # Where new labels join decided figures in one box, all but the closest stand on their own.
    for place, box in enumerate(labelled):
        rivals = [figure for figure in figures if figure.labelled == place]
        closest = _closest(box, rivals)
        for figure in rivals:
            figure.labelled = place if figure is closest else None

    whole = [act for act in acts if not act.digest]
    if whole and len(labelled or figures) <= 1:
        place, box = (0, labelled[0]) if labelled else (None, None)
        figure = next((figure for figure in figures if figure.labelled == place), None)
        if figure is None:
            figures.append(figure := DecidedFigure(place, box, box))
        figure.acts, whole = sorted([*figure.acts, *whole], key=lambda act: act.order), []
    return figures, whole


def overlap(first: Box, second: Box) -> float:
    """Intersection over union."""
    shared = first.shared_with(second)
    return shared.area / (first.area + second.area - shared.area) if shared else 0


def _same(first: Box | None, second: Box | None) -> bool:
    return bool(first and second and overlap(first, second) >= MIN_OVERLAP)


def _best(box: Box | None, boxes: Sequence[Box | None]) -> int | None:
    overlaps = [overlap(box, other) if box and other else 0 for other in boxes]
    return overlaps.index(max(overlaps)) if max(overlaps, default=0) >= MIN_OVERLAP else None


def _closest(box: Box | None, figures: list[DecidedFigure]) -> DecidedFigure | None:
    """A tie goes to the leftmost, as in the review page."""
    figures = sorted(figures, key=lambda figure: figure.first_box or ())
    place = _best(box, [figure.first_box for figure in figures])
    return None if place is None else figures[place]
