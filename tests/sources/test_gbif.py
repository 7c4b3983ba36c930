import io
import json
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
from loopback.network import quick_network
from loopback.server import Server
from loopback.services import gbif_match, gbif_usage

from zice.config.data import Collection
from zice.config.live import Gbif
from zice.dataset.names_to_ask import OtherNames
from zice.demo.collection import write_backbone as write_demo_backbone
from zice.errors import ZiceError
from zice.net.http import Client
from zice.sources.catalogue import as_catalogue
from zice.sources.gbif import Match, backbone_rows
from zice.stages.dataset import gbif_api, gbif_dump
from zice.taxonomy.backbone import COLUMNS, Backbone, write_backbone
from zice.taxonomy.matching import match_names

CATS = ("Chordata", "Mammalia", "Carnivora", "Felidae")
LINEAGES = {
    "Panthera leo": (*CATS, "Panthera", "Panthera leo"),
    "Panthera": (*CATS, "Panthera"),
    "Felis catus": (*CATS, "Felis", "Felis catus"),
    "Clupea harengus": ("Chordata", "", "Clupeiformes", "Clupeidae", "Clupea", "Clupea harengus"),
}
# For each line of match_v2.jsonl: the name, and its outcome. Plants never match. The animal that
# a query for a plant demoted to an alternative does, and so does the one accepted animal genus.
RECORDED = [
    ("Helianthus annuus", "unmatched"),
    ("Helianthus annuus", "unmatched"),
    ("Calopteryx fakeus", "unmatched"),
    ("Calopteryx splendens", "unmatched"),
    ("Calopteryx splendens", "unmatched"),
    ("Calopteryx splendens", "accepted"),
    ("Calopteryx splendens", "accepted"),
    ("Aves", "higher"),
    ("Aves", "higher"),
    ("Agra schwarzeneggeri", "accepted"),
    ("Anastrophyllum minutum", "unmatched"),
    ("Calopteryx", "unmatched"),
    ("Calopteryx", "higher"),
]


def judge(name, body, folder):
    schema = pa.schema((column, pa.string()) for column in COLUMNS)
    table = pa.Table.from_pylist(backbone_rows([Match.model_validate(body)]), schema)
    return match_names([name], write_backbone([table], "test", folder / "index.parquet")).iloc[0]


def recorded(shared_data, file):
    lines = (shared_data / "recorded/gbif" / file).read_text("utf-8").splitlines()
    return [json.loads(line)["body"] for line in lines]


def as_animal(body):
    return json.loads(json.dumps(body).replace("Plantae", "Animalia"))


def test_every_recorded_reply_has_its_outcome(shared_data, tmp_path):
    for (name, outcome), body in zip(
        RECORDED, recorded(shared_data, "match_v2.jsonl"), strict=True
    ):
        match = judge(name, body, tmp_path).dropna()
        assert match["outcome"] == outcome, name
        assert match.get("species") == (name if outcome == "accepted" else None)


def test_the_recorded_plants_would_match_as_animals(shared_data, tmp_path):
    bodies = recorded(shared_data, "match_v2.jsonl")
    older = [body for body in recorded(shared_data, "matching_ws_replies.jsonl") if "usage" in body]
    cases = [
        (bodies[0], "Helianthus annuus", "accepted", "Helianthus annuus"),
        (bodies[1], "Helianthus canus", "synonym", "Helianthus petiolaris"),
        (bodies[10], "Anastrophyllum minutum", "synonym", "Sphenolobus minutus"),
        (older[0], "Polygala vulgaris", "accepted", "Polygala vulgaris"),
        # A variety that is a synonym of the subspecies of the same name, which is accepted.
        (older[1], "Polygala vulgaris vulgaris", "accepted", "Polygala vulgaris"),
        (older[2], "Polygala vulgaris confusa", "synonym", "Polygala vulgaris"),
        (older[3], "Polygala vulgaris vulgaris", "accepted", "Polygala vulgaris"),
    ]
    for body, name, outcome, species in cases:
        assert judge(name, body, tmp_path)["outcome"] == "unmatched"
        match = judge(name, as_animal(body), tmp_path)
        assert (match["outcome"], match["species"]) == (outcome, species)


def test_a_reply_that_matches_only_the_genus_is_no_species(tmp_path):
    match = judge("Panthera ficta", gbif_match("Panthera ficta", LINEAGES), tmp_path)
    assert match["outcome"] == "unmatched" and match[["species", "genus"]].isna().all()


def test_a_variant_is_only_a_suggestion(tmp_path):
    match = judge("Panthera leu", gbif_match("Panthera leo", LINEAGES), tmp_path)
    assert (match["outcome"], match["notes"]) == ("unmatched", "did you mean Panthera leo?")


def test_a_missing_class_shifts_no_rank(tmp_path):
    match = judge("Clupea harengus", gbif_match("Clupea harengus", LINEAGES), tmp_path)
    assert pd.isna(match["class"]) and match["order"] == "Clupeiformes"


def test_a_synonym_of_two_species_is_ambiguous(tmp_path):
    other = gbif_match("Felis catus", LINEAGES)
    other["acceptedUsage"] = other["usage"]
    other["usage"] = gbif_usage("Felis leo", "SPECIES", "AMBIGUOUS_SYNONYM") | {"key": 2}
    alternatives = [gbif_match("Felis leo", LINEAGES), other]
    body = {"diagnostics": {"matchType": "NONE", "alternatives": alternatives}}
    assert judge("Felis leo", body, tmp_path)["outcome"] == "ambiguous"


def test_the_api_is_asked_once_about_each_name_of_every_input(tmp_path, monkeypatch):
    monkeypatch.setattr("zice.net.http.ASK_FOR_CONTACT", ["127.0.0.1"])
    as_catalogue(pd.DataFrame({"name": ["Panthera Leo L."]})).to_parquet(
        tmp_path / "plates.parquet"
    )
    (tmp_path / "photographs.csv").write_text("file,name\ncat.jpg,Felis catus\n")
    (tmp_path / "corrections.csv").write_text(
        "name,correction\nHerring,Clupea harengus\nX,exclude\n"
    )
    (tmp_path / "book.txt").write_text("Linnaeus called it _Felis leo_. Most lions agree.")

    def answer(path, query):
        about = {"created": "2026-07-18", "mainIndex": {"clbDatasetKey": 53147}}
        return about if "metadata" in path else gbif_match(query["scientificName"], LINEAGES)

    with Server(answer) as server:
        server.fail("Felis+catus", "503", "html")
        server.fail("Clupea", "message", "cut")
        for _ in range(2):
            gbif_api.run(
                [tmp_path / "plates.parquet"],
                Gbif(api=f"{server.url}/v2"),
                quick_network(tmp_path),
                tmp_path / "index.parquet",
                OtherNames(
                    photographs=Collection(path=tmp_path / "photographs.csv"),
                    corrections=tmp_path / "corrections.csv",
                    text_folder=tmp_path,
                ),
            )
    asked = [request for request in server.log if "scientificName" in request.target]
    assert len(asked) == 4 + 4
    for request in asked:
        assert "kingdom=Animalia" in request.target and Gbif().checklist in request.target
        assert "curator@example.org" in request.headers["User-Agent"]
    index = Backbone(tmp_path / "index.parquet")
    assert index.version.endswith(f"{Gbif().checklist}, release 53147, indexed 2026-07-18")
    species = match_names(["Felis leo", "Felis catus", "Clupea harengus"], index)["species"]
    assert list(species) == ["Panthera leo", "Felis catus", "Clupea harengus"]


def test_a_release_that_does_not_exist_names_the_setting(tmp_path):
    with Server(lambda *_: None) as server, pytest.raises(ZiceError, match=r"404.*gbif\.release"):
        settings = Gbif(dumps=server.url, release="2018-06-20")
        gbif_dump.run(settings, quick_network(tmp_path), tmp_path / "index.parquet")


def test_a_dump_that_cannot_be_read_is_kept(tmp_path):
    dump = io.BytesIO()
    with zipfile.ZipFile(dump, "w") as archive:
        archive.writestr("Taxon.tsv", "taxonID\n1\n")
    with Server(lambda *_: dump.getvalue()) as server:
        for _ in range(2):
            with pytest.raises(ZiceError, match=r"backbone\.zip cannot be read"):
                gbif_dump.run(Gbif(dumps=server.url), quick_network(tmp_path), tmp_path / "index")
    assert len(server.log) == 1


def test_another_file_at_the_address_of_gbifs_dump_is_refused(tmp_path, monkeypatch):
    write_demo_backbone(tmp_path / "other.zip", [LINEAGES["Felis catus"]])
    get = Client.get
    with Server(lambda *_: (tmp_path / "other.zip").read_bytes()) as server:
        monkeypatch.setattr(Client, "get", lambda client, _, sent: get(client, server.url, sent))
        with pytest.raises(ZiceError, match="bytes, not 971,465,842"):
            gbif_dump.run(Gbif(), quick_network(tmp_path), tmp_path / "index")
