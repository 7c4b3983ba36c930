"""Sort the acts on one scan by the figure that they mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from zice.errors import ZiceError
from zice.images.boxes import Box
from zice.labelling.decisions.acts import Act
from zice.labelling.decisions.merging import Merged, merge

MIN_OVERLAP = 0.5  # intersection over union


@dataclass
class DecidedFigure:
    labelled: int | None  # its place among the labels' figures, unless it is none of them
    first_box: Box | None  # when it was first decided on; None is the whole scan
    box: Box | None  # as last seen or drawn
    rotation: int = 0
    is_redrawn: bool = False
    acts: list[Act] = field(default_factory=list)

    @cached_property
    def merged(self) -> Merged:
        return merge(self.acts)


def decided_figures(
    acts: Sequence[Act], labelled: Sequence[Box | None]
) -> tuple[list[DecidedFigure], list[Act]]:
    """From a scan's acts in force, oldest first, and the boxes of its labels, if there are any.

    An act of format 1 needs a scan of one figure. Those that have none are returned apart.
    """
    figures: dict[int, DecidedFigure] = {}
    boxes = list(labelled)
    for act in (act for act in acts if act.digest):
        box, redrawn = act.box, act.redrawn_box
        matches = (_best(box, known) for known in (labelled, boxes) if box)
        place = next((place for place in matches if place is not None), None)
        if place is None and box is None and boxes:
            raise ZiceError(
                f"{act.place.table or 'Decisions'}: a row on `{act.place.scan}` has no `box`."
            )
        if place is None:
            place = len(boxes)
            boxes.append(box)
        figure = figures.setdefault(
            place, DecidedFigure(place if place < len(labelled) else None, box, box)
        )
        figure.acts.append(act)
        if redrawn or not figure.is_redrawn:
            figure.box, figure.rotation = redrawn or box, act.rotation
            figure.is_redrawn = bool(redrawn)

    whole = [act for act in acts if not act.digest]
    if whole and len(labelled or boxes) <= 1:
        box = boxes[0] if boxes else None
        figure = figures.setdefault(0, DecidedFigure(0 if labelled else None, box, box))
        figure.acts, whole = sorted([*figure.acts, *whole], key=lambda act: act.order), []
    return list(figures.values()), whole


def overlap(first: Box, second: Box) -> float:
    """Intersection over union."""
    width = min(first.right, second.right) - max(first.x, second.x)
    height = min(first.bottom, second.bottom) - max(first.y, second.y)
    shared = max(width, 0) * max(height, 0)
    return shared / (first.width * first.height + second.width * second.height - shared)


def _best(box: Box, boxes: Sequence[Box | None]) -> int | None:
    overlaps = [overlap(box, other) if other else 0 for other in boxes]
    return overlaps.index(max(overlaps)) if max(overlaps, default=0) >= MIN_OVERLAP else None
