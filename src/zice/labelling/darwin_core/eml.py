"""Describe a dataset in `eml.xml`, by version 1.3 of GBIF's metadata profile."""

import datetime
import uuid
from xml.etree import ElementTree as xml

import pandas as pd

from zice.config.publication import LICENCES, Publication
from zice.labelling.darwin_core.identifications import BY_MACHINE, DISPUTED, VERIFIED
from zice.version import __version__

NAMESPACE = "https://eml.ecoinformatics.org/eml-2.2.0"
PROFILE = "https://rs.gbif.org/schema/eml-gbif-profile/1.3/eml.xsd"


def eml(publication: Publication, occurrences: pd.DataFrame) -> xml.Element:
    assert publication.licence
    package = uuid.uuid5(uuid.NAMESPACE_OID, f"{publication.publisher}\n{publication.title}")
    attributes = {
        "xmlns:eml": NAMESPACE,
        "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
        "xsi:schemaLocation": f"{NAMESPACE} {PROFILE}",
        "packageId": f"{package}/{datetime.date.today()}",
        "system": "http://gbif.org",
        "scope": "system",
        "xml:lang": "en",
    }
    root = xml.Element("eml:eml", attributes)
    dataset = _add(root, "dataset")
    _add(dataset, "title", publication.title)
    for role in ("creator", "metadataProvider"):
        _add_contact(_add(dataset, role), publication)
    _add(dataset, "pubDate", datetime.date.today().isoformat())
    _add(dataset, "language", "en")
    abstract = _add(dataset, "abstract")
    for paragraph in filter(None, [publication.description, _method(occurrences)]):
        _add(abstract, "para", paragraph)
    # GBIF reads the licence from this link.
    title, url = LICENCES[publication.licence]
    rights = _add(_add(dataset, "intellectualRights"), "para", "These records are published under ")
    _add(xml.SubElement(rights, "ulink", url=url), "citetitle", title)
    _add_contact(_add(dataset, "contact"), publication)
    _add(_add(dataset, "publisher"), "organizationName", publication.publisher)
    return root


def _add(parent: xml.Element, tag: str, text: str | None = None) -> xml.Element:
    element = xml.SubElement(parent, tag)
    element.text = text
    return element


def _add_contact(party: xml.Element, publication: Publication) -> None:
    name, address = publication.contact_parts
    if name:
        surname, comma, given = name.partition(", ")
        if not comma:
            given, _, surname = name.rpartition(" ")
        person = _add(party, "individualName")
        if given:
            _add(person, "givenName", given)
        _add(person, "surName", surname)
    _add(party, "organizationName", publication.publisher)
    _add(party, "electronicMailAddress", address)


def _method(occurrences: pd.DataFrame) -> str:
    counts = occurrences["identificationVerificationStatus"].value_counts()
    return (
        "Each record is a figure in an illustration, and its date, if any, is the illustration's. "
        f"Records that a person verified: {counts.get(VERIFIED, 0):,}. Records on which people "
        f"disagree: {counts.get(DISPUTED, 0):,}. Records named only by a machine, with ZICE "
        f"{__version__}: {counts.get(BY_MACHINE, 0):,}."
    )
