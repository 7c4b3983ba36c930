"""The tables of an archive: occurrences, their identifications, and their images."""

import json
import mimetypes
import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

import pandas as pd

from zice.labelling.darwin_core.identifications import (
    IDENTIFICATION,
    identifications,
    safe_lineages,
)
from zice.labelling.darwin_core.joining import Subject
from zice.labelling.darwin_core.labels import Row
from zice.labelling.darwin_core.public import file_name, public_cells
from zice.labelling.model import SavedModel
from zice.sources.dates import library_date
from zice.storage.tables import replace_in_cells

OCCURRENCE = [
    *("occurrenceID", "basisOfRecord", *IDENTIFICATION, "verbatimIdentification", "catalogNumber"),
    *("eventDate", "verbatimEventDate", "associatedMedia", "associatedReferences"),
    "dynamicProperties",
]
MULTIMEDIA = [
    *("occurrenceID", "type", "format", "identifier", "references", "title", "description"),
    *("creator", "source", "license"),
]
WEB_ADDRESS = re.compile(r"https?://\S.*", re.IGNORECASE)


@dataclass(frozen=True)
class Records:
    occurrences: pd.DataFrame
    identifications: pd.DataFrame
    multimedia: pd.DataFrame


def build_records(subjects: Sequence[Subject], ids: Sequence[str], model: SavedModel) -> Records:
    safe = safe_lineages(subjects, model)
    occurrences, histories, images = [], [], []
    for subject, occurrence in zip(subjects, ids, strict=True):
        answer = safe.get(subject.labelled) if subject.labelled else None
        current, history = identifications(subject, answer)
        if current:
            current, *history = (_of(occurrence, row) for row in (current, *history))
            record = public_cells(subject.scan.record)
            occurrences.append(current | _occurrence(subject, record))
            histories += history
            if WEB_ADDRESS.fullmatch(record.get("url", "")):
                images.append(_image(subject, record) | {"occurrenceID": occurrence})
    return Records(
        _table(occurrences, OCCURRENCE),
        _table(histories, ["occurrenceID", *IDENTIFICATION]),
        _table(images, MULTIMEDIA),
    )


def _of(occurrence: str, row: Row) -> Row:
    own = f"{occurrence}:{row['identificationID']}"
    return row | {"occurrenceID": occurrence, "identificationID": own}


def _occurrence(subject: Subject, record: Row) -> Row:
    labelled = subject.labelled.cells if subject.labelled else {}
    cells = public_cells({column: labelled.get(column, "") for column in ("figure", "caption")})
    ours = {"file": file_name(subject.scan.file), "digest": subject.scan.digest}
    ours |= {"figure": cells.get("figure", "").removesuffix(".0"), "box": _box(subject)}
    others = {k: v for k, v in record.items() if k not in ("identifier", "date", "source", "url")}
    url = record.get("url", "")
    return {
        # The evidence is a picture, whoever has looked at it.
        "basisOfRecord": "MachineObservation",
        "verbatimIdentification": cells.get("caption", ""),
        "catalogNumber": record.get("identifier", ""),
        "eventDate": library_date(record.get("date", "")),
        "verbatimEventDate": record.get("date", ""),
        "associatedMedia": url if WEB_ADDRESS.fullmatch(url) else "",
        "associatedReferences": record.get("source", ""),
        "dynamicProperties": json.dumps(
            {key: value for key, value in (ours | others).items() if value}, ensure_ascii=False
        ),
    }


def _image(subject: Subject, record: Row) -> Row:
    """An address that is plainly no image, such as a PDF's, is a page that shows it."""
    url, box = record["url"], _box(subject)
    kind = mimetypes.guess_type(urlsplit(url).path)[0] or ""
    is_image = not kind or kind.startswith("image/")
    return {
        "type": "StillImage",
        "format": kind if is_image else "",
        "identifier" if is_image else "references": url,
        "title": record.get("identifier") or file_name(subject.scan.file),
        "description": f"The figure's x, y, width and height in the scan: {box}" if box else "",
        "creator": record.get("credit", ""),
        "source": record.get("source", ""),
        "license": record.get("licence", ""),
    }


def _box(subject: Subject) -> str:
    decided, labelled = subject.decided, subject.labelled
    if decided and (decided.is_redrawn or not labelled):
        return str(decided.box or "")
    return str(labelled.box or "") if labelled else ""


def _table(rows: list[Row], columns: list[str]) -> pd.DataFrame:
    """Readers of archives take a line for a row, so no cell breaks one."""
    table = pd.DataFrame(rows, columns=columns, dtype="str")
    table = replace_in_cells(table, "[\x00-\x1f\x85\u2028\u2029]+", " ")
    return table.mask(table == "")
