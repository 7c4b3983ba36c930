"""Export labels and decisions as Darwin Core."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from zice.config.publication import Publication
from zice.labelling.darwin_core.archive import write_archive
from zice.labelling.darwin_core.identifications import BY_MACHINE, DISPUTED, VERIFIED
from zice.labelling.darwin_core.identifiers import occurrence_ids
from zice.labelling.darwin_core.joining import join
from zice.labelling.darwin_core.labels import LabelledScan, read_labels
from zice.labelling.darwin_core.public import is_local
from zice.labelling.darwin_core.records import Records, build_records
from zice.labelling.decisions.acts import SKIPPED, Act
from zice.labelling.decisions.merging import in_force
from zice.labelling.decisions.reading import read_acts
from zice.labelling.decisions.taxa import with_lineages
from zice.labelling.decisions.to_check import Problem, problem_table, report
from zice.labelling.model import SavedModel
from zice.storage.atomic import save_text
from zice.storage.cache import cache_folder
from zice.storage.ownership import making_file, remove
from zice.storage.tables import Table, to_csv

logger = logging.getLogger(__name__)

UNDESCRIBED = (
    "The archive has no eml.xml, which GBIF needs. Give --title, --publisher, --licence and "
    "--contact (in a config, `publication`), or describe the dataset in GBIF's IPT."
)


def export_labels(
    labels: Sequence[Table],
    decisions: Sequence[Table],
    model: SavedModel,
    publication: Publication,
    outputs: Sequence[Path] = (),
    cache: Path | None = None,
) -> pd.DataFrame:
    """The occurrences, which are also written to each `.csv` or `.zip` of `outputs`.

    What needs a curator's attention is logged, and listed in `NAME.to_check.csv` beside them.
    """
    scans, names = read_labels(labels)
    acts = [act for act in in_force(read_acts(decisions)) if act.decision != SKIPPED]
    acts = with_lineages(_with_listed_lineages(acts, scans), model.backbone)
    subjects, problems = join(scans, names, acts, cache_folder(cache))
    ids, shared = occurrence_ids(subjects)
    records = build_records(subjects, ids, model)
    for output in outputs:
        if output.suffix.lower() == ".csv":
            save_text(to_csv(records.occurrences), output)
        else:
            write_archive(records, publication, output)
            for gap in _gaps(records, publication):
                logger.warning(gap)
    if outputs:
        logger.warning(_summary(records, outputs))
    _warn_of_paths(scans)
    _list(problems + shared, outputs[0].with_suffix(".to_check.csv") if outputs else None)
    return records.occurrences


def _with_listed_lineages(acts: list[Act], scans: list[LabelledScan]) -> list[Act]:
    """A checklist may bring a species that the backbone lacks, and format 1 has no lineages."""
    listed = {
        lineage[-1]: tuple(taxon for taxon in lineage[1:-1] if taxon)
        for scan in scans
        for figure in scan.figures
        for lineage in figure.shortlist
    }
    return [
        replace(act, rank="species", above=listed[act.name])
        if not act.above and act.name in listed
        else act
        for act in acts
    ]


def _summary(records: Records, outputs: Sequence[Path]) -> str:
    counts = Counter(records.occurrences["identificationVerificationStatus"])
    return (
        f"Records: {counts.total():,}, of which verified by a person: {counts[VERIFIED]:,}, "
        f"disputed: {counts[DISPUTED]:,}, and named only by the model: {counts[BY_MACHINE]:,}.\n"
        f"See {' and '.join(map(str, outputs))}"
    )


def _gaps(records: Records, publication: Publication) -> Iterator[str]:
    """What GBIF would find missing."""
    total = len(records.occurrences)
    if not publication.is_given:
        yield UNDESCRIBED
    elif not publication.contact_parts[0]:
        yield "GBIF's validator asks for a person to cite. Give the contact as `NAME <ADDRESS>`."
    if not total:
        yield "No figure has a safe answer or a name from a person, so the archive is empty."
    for count, lack in (
        (records.occurrences["eventDate"].isna().sum(), "a year in `date`, which GBIF asks for"),
        (total - len(records.multimedia), "a web address in `url`, so GBIF shows no image of them"),
        (records.multimedia["license"].isna().sum(), "a `licence` for their image"),
    ):
        if count:
            yield f"{count:,} of {total:,} records lack {lack}."


def _warn_of_paths(scans: list[LabelledScan]) -> None:
    if columns := {name for scan in scans for name, cell in scan.record.items() if is_local(cell)}:
        listed = ", ".join(f"`{name}`" for name in sorted(columns))
        logger.warning(
            "Cells of %s hold a local path or a private address, and are left out.", listed
        )


def _list(problems: list[Problem], file: Path | None) -> None:
    if file and problems:
        with making_file(file, "export"):
            save_text(to_csv(problem_table(problems)), file)
    elif file:
        remove(file, "export")
    report(problems, file)
