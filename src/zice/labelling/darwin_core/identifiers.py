"""An `occurrenceID` for each figure that is the same in every export."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from zice.labelling.darwin_core.joining import Subject
from zice.labelling.darwin_core.labels import LabelledScan
from zice.labelling.darwin_core.public import file_name, is_local, public_cells
from zice.labelling.decisions.to_check import SHARED_IDENTIFIER, Problem
from zice.sources.scans import Location
from zice.storage.cache import cache_key


def occurrence_ids(subjects: Sequence[Subject]) -> tuple[list[str], list[Problem]]:
    """The library's identifier, or else the digest; then the page and the box, where they matter.

    A figure's number would pass to another animal when new labels find one figure more.
    """
    ids = {scan: _scan_id(scan) for scan in dict.fromkeys(subject.scan for subject in subjects)}
    uses = Counter(ids.values())
    shared = [scan for scan, name in ids.items() if uses[name] > 1]
    problems = [Problem(SHARED_IDENTIFIER, s.file, details=ids[s], digest=s.digest) for s in shared]
    ids |= {scan: f"{ids[scan]}:{(scan.digest or cache_key(scan.file))[:16]}" for scan in shared}
    return [ids[subject.scan] + _box_part(subject) for subject in subjects], problems


def _scan_id(scan: LabelledScan) -> str:
    if identifier := public_cells(scan.record).get("identifier"):
        page = Location.parse(scan.file).page
        return f"{identifier}:page-{page}" if page and page > 1 else identifier
    if scan.digest:
        return f"sha256:{scan.digest}"
    # Labels without digests were exported under their files' names.
    if is_local(scan.file) or PurePosixPath(scan.file).is_absolute():
        return f"{file_name(scan.file)}:{cache_key(scan.file)}"
    return scan.file


def _box_part(subject: Subject) -> str:
    if subject.labelled and len(subject.scan.figures) == 1:
        return ""
    # The box that was first decided on outlives a redrawing, and labels that move it a little.
    figure = subject.labelled
    box = subject.decided.first_box if subject.decided else figure.box if figure else None
    return f":box-{'-'.join(map(str, box))}" if box else ""
