"""Join decisions to the figures of the labels, by content."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from zice.errors import ZiceError
from zice.labelling.darwin_core.labels import LabelledFigure, LabelledScan
from zice.labelling.decisions import to_check
from zice.labelling.decisions.acts import DROPPED, NAMINGS, OPINIONS, Act
from zice.labelling.decisions.figures import DecidedFigure, decided_figures, overlap
from zice.labelling.decisions.locating import last_seen
from zice.labelling.decisions.to_check import Problem
from zice.sources.catalogue import plain_path


@dataclass(frozen=True, eq=False)
class Subject:
    """A figure of the labels, or one that a person drew, with what was decided on it."""

    scan: LabelledScan
    labelled: LabelledFigure | None
    decided: DecidedFigure | None


def join(
    scans: list[LabelledScan], names: dict[str, set[str]], acts: Sequence[Act], cache: Path
) -> tuple[list[Subject], list[Problem]]:
    """`names` gives the digests of each file name, and `acts` are those in force."""
    by_image, problems = _by_image(scans, names, acts, cache)
    subjects = []
    for scan in scans:
        own = by_image.get(scan.digest or scan.file, [])
        _check_boxes(scan, own)
        figures, whole = decided_figures(own, [figure.box for figure in scan.figures])
        if whole or (not scan.figures and any(figure.box is None for figure in figures)):
            whole = [act for act in own if not act.digest]
            figures = [figure for figure in figures if figure.box]
            problems.append(Problem.of(to_check.NOT_ONE_FIGURE, whole, scan.file))
        decided = {figure.labelled: figure for figure in figures}
        subjects += [Subject(scan, one, decided.get(n)) for n, one in enumerate(scan.figures)]
        subjects += [Subject(scan, None, figure) for figure in figures if figure.labelled is None]
        for figure in figures:
            problems += _problems(scan, figure)
    return subjects, problems


def _check_boxes(scan: LabelledScan, acts: list[Act]) -> None:
    """A spreadsheet that saves the labels turns `10,1200,300,400` into `101,200,300,400`."""
    labelled = {figure.box for figure in scan.figures if figure.box}
    by_digits = {int("".join(str(abs(side)) for side in box)): box for box in labelled}
    for box in (act.box for act in acts if act.box and act.box not in labelled):
        if moved := by_digits.get(int("".join(map(str, box)))):
            raise ZiceError(
                f"The labels give a figure of `{scan.file}` the box `{moved}`, which was `{box}` "
                "until a spreadsheet took it for a number. Give them as `zice label` wrote them."
            )


def _problems(scan: LabelledScan, figure: DecidedFigure) -> Iterator[Problem]:
    standing, box = figure.merged.standing, figure.box
    if unknown := [act for act in standing if act.unknown and act.decision in NAMINGS]:
        yield Problem.of(to_check.UNKNOWN_NAME, unknown, scan.file)
    if figure.merged.conflict:
        yield from to_check.conflicts([figure], scan.file)
    elif figure.labelled is None and box and not figure.merged.current:
        touches = any(other.box and overlap(box, other.box) for other in scan.figures)
        if touches and standing and standing[0].decision != DROPPED:
            yield Problem.of(to_check.NO_SUCH_FIGURE, standing, scan.file)


def _by_image(
    scans: list[LabelledScan], names: dict[str, set[str]], acts: Sequence[Act], cache: Path
) -> tuple[dict[str, list[Act]], list[Problem]]:
    """The acts on each digest, or on each file of labels without digests; and the other acts."""
    images: dict[str, set[str]] = defaultdict(set)
    for name, digests in names.items():
        images[plain_path(name)] |= set(filter(None, digests)) or {name}
    present = {scan.digest for scan in scans} - {""}
    unsure = [act for act in acts if act.digest not in present]
    on_disk = {act: digest for act, (_, digest) in last_seen(unsure, cache).items()}
    placed, strays = defaultdict(list), defaultdict(list)
    for act in acts:
        namesakes = {
            image
            for place in act.places
            for image in images[plain_path(place.scan)] or images[plain_path(place.file)]
        }
        now, has_digests = on_disk.get(act), namesakes <= present
        if act.digest:
            fitting = {act.digest} & present
        else:
            # Format 1 has only the name. If its file is still there, that tells batches apart.
            fitting = namesakes & {now} if now and has_digests else namesakes
        if len(fitting) == 1:
            placed[min(fitting)].append(act)
        else:
            cause = to_check.NAME_OF_SEVERAL if fitting else _why_absent(act, now, bool(namesakes))
            cause = cause if has_digests or fitting else to_check.OLD_LABELS
            strays[cause, act.digest or act.place.file].append(act)
    problems = [
        Problem.of(cause, opinions)
        for (cause, _), own in strays.items()
        if (opinions := [act for act in own if act.decision in OPINIONS])
    ]
    return placed, problems


def _why_absent(act: Act, now: str | None, has_namesake: bool) -> str:
    """`now` is the digest of what lies where its scan did."""
    if act.digest and now:
        return to_check.NOT_LABELLED if now == act.digest else to_check.REPLACED
    return to_check.NAME_TAKEN if has_namesake else to_check.NOT_LABELLED
