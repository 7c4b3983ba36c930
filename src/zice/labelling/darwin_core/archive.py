"""Write a Darwin Core archive."""

import zipfile
from pathlib import Path
from xml.etree import ElementTree as xml

from zice.config.publication import Publication
from zice.labelling.darwin_core.eml import eml
from zice.labelling.darwin_core.records import Records
from zice.storage.atomic import atomic
from zice.storage.tables import to_csv

DARWIN_CORE, DUBLIN_CORE = "http://rs.tdwg.org/dwc/terms/", "http://purl.org/dc/terms/"
LAYOUT = {
    "encoding": "UTF-8",
    "fieldsTerminatedBy": ",",
    "linesTerminatedBy": r"\r\n",
    "fieldsEnclosedBy": '"',
    "ignoreHeaderLines": "1",
}


def write_archive(records: Records, publication: Publication, output: Path) -> None:
    """It has `eml.xml` if the publication is described."""
    parts = [
        (DARWIN_CORE + "Occurrence", DARWIN_CORE, records.occurrences),
        (DARWIN_CORE + "Identification", DARWIN_CORE, records.identifications),
    ]
    if len(records.multimedia):
        parts.append(("http://rs.gbif.org/terms/1.0/Multimedia", DUBLIN_CORE, records.multimedia))
    meta = xml.Element("archive", xmlns="http://rs.tdwg.org/dwc/text/")
    with atomic(output) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        for kind, terms, table in parts:
            is_core, file = table is records.occurrences, f"{kind.rpartition('/')[2].lower()}.csv"
            archive.writestr(file, to_csv(table))
            part = xml.SubElement(meta, "core" if is_core else "extension", LAYOUT, rowType=kind)
            xml.SubElement(xml.SubElement(part, "files"), "location").text = file
            xml.SubElement(part, "id" if is_core else "coreid", index="0")
            for index, column in enumerate(table):
                if is_core or index:
                    xml.SubElement(part, "field", index=str(index), term=f"{terms}{column}")
        if publication.is_given:
            meta.set("metadata", "eml.xml")
            archive.writestr("eml.xml", _document(eml(publication, records.occurrences)))
        archive.writestr("meta.xml", _document(meta))


def _document(root: xml.Element) -> bytes:
    xml.indent(root)
    return xml.tostring(root, "utf-8", xml_declaration=True)
