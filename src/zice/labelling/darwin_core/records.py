"""Identifications as Darwin Core: a flat table, or an archive with the identification history."""

import datetime
import zipfile
from pathlib import Path
from xml.etree import ElementTree as xml

import pandas as pd

from zice.errors import ZiceError
from zice.labelling.model import SavedModel
from zice.ranks import LINEAGE
from zice.sources.decisions import read_decided
from zice.storage.atomic import atomic, save_text
from zice.storage.tables import read_table, to_csv
from zice.taxonomy.matching import match_names
from zice.taxonomy.tree import distinct_taxa, finest_taxon
from zice.version import __version__

TERMS = "http://rs.tdwg.org/dwc/terms/"
IDENTIFICATION = [
    "identificationID",
    "scientificName",
    "taxonRank",
    *LINEAGE,
    "identifiedBy",
    "dateIdentified",
    "identificationVerificationStatus",
    "identificationRemarks",
]
COLUMNS = ["occurrenceID", "basisOfRecord", *IDENTIFICATION]


def identifications(labels: Path, decisions: Path | None, model: SavedModel) -> pd.DataFrame:
    """The safe answers, then the curator's decisions; a scan's last row is its current one."""
    columns = ["file"], ["safe_rank"], ["safe_taxon"], ["safe_probability"]
    rows = read_table(labels, *columns)
    scans = rows.drop_duplicates("file")
    parts = [_by_machine(scans.dropna(subset="safe_taxon"), model)]
    if decisions:
        decided = read_decided(decisions, "scan")
        if strays := sorted(set(decided["scan"]) - set(scans["file"])):
            raise ZiceError(f"{decisions} decides on `{strays[0]}`, which is not in {labels}.")
        parts.append(_by_curator(decided.drop_duplicates("scan", keep="last"), model, rows))
    table = pd.concat(parts, ignore_index=True).astype("str")
    table["scientificName"] = finest_taxon(table).fillna(table["kingdom"])
    table["taxonRank"] = _finest_rank(table)
    return table.reindex(columns=COLUMNS)


def write_darwin_core(history: pd.DataFrame, output: Path) -> None:
    current = history.drop_duplicates("occurrenceID", keep="last")
    if output.suffix.lower() == ".csv":
        save_text(to_csv(current), output)
        return
    extension = history[["occurrenceID", *IDENTIFICATION]]
    with atomic(output) as scratch, zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("occurrence.csv", to_csv(current))
        archive.writestr("identification.csv", to_csv(extension))
        archive.writestr("meta.xml", _descriptor(list(current), list(extension)))


def _finest_rank(table: pd.DataFrame) -> pd.Series:
    return table[["species", *LINEAGE[::-1]]].notna().idxmax(axis=1)


def _by_machine(scans: pd.DataFrame, model: SavedModel) -> pd.DataFrame:
    taxa = distinct_taxa(model.fitted.species, [*LINEAGE, "species"]).reset_index(drop=True)
    taxa = taxa.assign(safe_rank=_finest_rank(taxa), safe_taxon=finest_taxon(taxa))
    table = (
        scans[["safe_rank", "safe_taxon"]].reset_index().merge(taxa, how="left").set_index("index")
    )
    # Of homonyms, the one whose lineage is most like that of the scan's first guess.
    guessed = scans.reindex(index=table.index, columns=LINEAGE).fillna("").to_numpy()
    agreement = (table[list(LINEAGE)].fillna("").to_numpy() == guessed).sum(axis=1)
    table = table.iloc[(-agreement).argsort(kind="stable")]
    table = table[~table.index.duplicated()].reindex(scans.index)
    if table["kingdom"].isna().any():
        raise ZiceError(
            f"The labels name taxa that {model.folder} does not know. Give the model that made"
            " them."
        )
    return table.assign(
        occurrenceID=scans["file"],
        identificationID=scans["file"] + ":machine",
        basisOfRecord="MachineObservation",
        identifiedBy=f"ZICE {__version__} (machine)",
        dateIdentified=datetime.date.today().isoformat(),
        identificationVerificationStatus="unverified machine identification",
        identificationRemarks="From an illustration, with probability " + scans["safe_probability"],
    )


def _by_curator(decided: pd.DataFrame, model: SavedModel, labels: pd.DataFrame) -> pd.DataFrame:
    columns = ["scan", "name", "decision", "identified_by", "date"]
    decided = decided.reindex(columns=columns).astype("str")
    table = match_names(decided["name"], model.backbone).set_axis(decided.index)
    # A checklist may have brought a species that the backbone lacks. Its label has its lineage.
    listed = labels.reindex(columns=["species", *LINEAGE]).astype("str").dropna(subset="species")
    listed = listed.drop_duplicates("species").set_index("species", drop=False)
    new = table["kingdom"].isna() & table["name"].isin(listed.index)
    table.loc[new, listed.columns] = listed.loc[table["name"][new]].to_numpy()
    if table["kingdom"].isna().any():
        row = next(table[table["kingdom"].isna()].fillna("").itertuples())
        raise ZiceError(f"The decision `{row.name}` is {row.outcome}. {row.notes}")
    accepted = "From an illustration; a machine's suggestion that a person accepted"
    return table.assign(
        occurrenceID=decided["scan"],
        identificationID=decided["scan"] + ":reviewed",
        basisOfRecord="HumanObservation",
        identifiedBy=decided["identified_by"],
        dateIdentified=decided["date"],
        identificationVerificationStatus="verified by a person",
        identificationRemarks=decided["decision"]
        .map({"accepted": accepted})
        .fillna("From an illustration"),
    )


def _descriptor(core: list[str], extension: list[str]) -> bytes:
    archive = xml.Element("archive", xmlns="http://rs.tdwg.org/dwc/text/")
    layout = {
        "encoding": "UTF-8",
        "fieldsTerminatedBy": ",",
        "linesTerminatedBy": r"\r\n",
        "fieldsEnclosedBy": '"',
        "ignoreHeaderLines": "1",
    }
    for tag, key, kind, columns in (
        ("core", "id", "Occurrence", core),
        ("extension", "coreid", "Identification", extension),
    ):
        part = xml.SubElement(archive, tag, layout, rowType=TERMS + kind)
        xml.SubElement(xml.SubElement(part, "files"), "location").text = f"{kind.lower()}.csv"
        xml.SubElement(part, key, index="0")
        for index, column in enumerate(columns):
            if tag == "core" or index:
                xml.SubElement(part, "field", index=str(index), term=TERMS + column)
    xml.indent(archive)
    return xml.tostring(archive, "utf-8", xml_declaration=True)
