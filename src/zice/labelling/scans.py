"""A scan with its figures, and what the model says of each."""

from dataclasses import dataclass, field

from zice.arrays import Floats
from zice.errors import ZiceError
from zice.images.boxes import Box, Line, Size
from zice.images.views import BLANK
from zice.labelling.judge import Verdict


@dataclass(kw_only=True)
class Figure:
    number: int  # from 1, in reading order
    box: Box  # in the scan's own pixels
    rotation: int  # degrees clockwise that make it upright
    features: Floats  # of unit length
    verdict: Verdict = field(default_factory=Verdict)
    caption: str | None = None  # the name as printed, or as the catalogue has it


@dataclass(kw_only=True)
class Scan:
    """One without a problem and without figures holds only text."""

    file: str  # what the user calls it
    location: str  # what `read_image` takes
    digest: str | None = None
    problem: str | None = None
    size: Size = (0, 0)
    figures: list[Figure] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)  # in the scan's own pixels, in reading order
    record: dict[str, str] = field(default_factory=dict)  # its filled cells in the catalogue

    @property
    def is_unread(self) -> bool:
        return self.problem not in (None, BLANK)


class NothingRead(ZiceError):
    def __init__(self, first: Scan) -> None:
        problem = first.problem or "the file is missing or may not be read"
        super().__init__(f"No file could be read. {first.file}: {problem}")
