import io
import zipfile
from xml.etree import ElementTree

import pandas as pd

from zice.cli.main import main


def test_darwin_core_marks_the_machine_and_keeps_the_history(finished_run, model, tmp_path):
    labels = finished_run / "results/museum/labels/labels.csv"
    answered = pd.read_csv(labels).dropna(subset="safe_taxon").drop_duplicates("file")
    decision = {"scan": answered["file"].iloc[0], "name": "Laridae", "identified_by": "=Curator"}
    pd.DataFrame([decision]).to_csv(tmp_path / "decisions.csv", index=False)
    command = [
        "export",
        labels,
        "--model",
        model,
        "--decisions",
        tmp_path / "decisions.csv",
        "--output",
        tmp_path / "dwc.zip",
    ]
    assert main(list(map(str, command))) == 0

    tables = []
    with zipfile.ZipFile(tmp_path / "dwc.zip") as archive:
        for part in ElementTree.fromstring(archive.read("meta.xml")):
            tables.append(pd.read_csv(io.BytesIO(archive.read(part.find(".//{*}location").text))))
            for field in part.findall("{*}field"):
                assert field.get("term").endswith("/" + tables[-1].columns[int(field.get("index"))])
    current, history = tables
    reviewed = current.iloc[-1]
    assert reviewed[["scientificName", "taxonRank", "order", "identifiedBy"]].tolist() == [
        "Laridae",
        "family",
        "Charadriiformes",
        "'=Curator",
    ]
    assert current["scientificName"][:-1].tolist() == answered["safe_taxon"][1:].tolist()
    assert current["identificationVerificationStatus"].str.contains("machine").tolist() == [
        True
    ] * (len(answered) - 1) + [False]
    assert len(history) == len(answered) + 1
