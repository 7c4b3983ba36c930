"""`zice init`, and `zice match` with the function behind it."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest
from deciding import act, decisions, saved
from workflows import snakemake

import zice
from zice.cli.main import main
from zice.config.loading import load_config, read_layers
from zice.sources.backbone_dump import TAXON_COLUMNS
from zice.sources.catalogue import read_collection

RAVEN = {
    **dict.fromkeys(TAXON_COLUMNS),
    "taxonID": 1,
    "canonicalName": "Corvus corax",
    "taxonRank": "species",
    "taxonomicStatus": "accepted",
    "kingdom": "Animalia",
    "genus": "Corvus",
}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_plates(folder, *names):
    Path(folder).mkdir()
    for name in names:
        Path(folder, name).touch()


def write_dump():
    with zipfile.ZipFile("backbone.zip", "w") as archive:
        archive.writestr("Taxon.tsv", pd.DataFrame([RAVEN]).to_csv(sep="\t", index=False))


def written():
    return load_config(*read_layers([], {}, []))


def test_a_folder_without_a_backbone_gets_a_config_that_fetches_one(capsys):
    folder = "Vögel: #1 'old'"
    write_plates(folder, "Corvus_corax_2.jpg", "Nullus inventus.jpg", "IMG_0042.jpg")
    assert main(["init", folder]) == 0
    config = written()
    assert (config.illustrations.path, config.gbif.use) == (Path(folder), "dump")
    assert config.results == Path("results/vogel-1-old")
    said = capsys.readouterr().out
    assert "listed: 3" in said and "knows: 1" in said and "zice run model" in said
    assert "1, such as Nullus inventus" in said and "without a scientific name: 1" in said


def test_a_table_is_checked_against_the_disk_and_a_backbone_beside_it(capsys):
    write_plates("scans", "a.jpg")
    Path("plates.csv").write_text("file,name\nscans/a.jpg,Corvus corax\nscans/b.jpg,Bubo bubo\n")
    write_dump()
    assert main(["init", "plates.csv", "--name", "2024"]) == 0
    assert (written().name, written().taxonomy.backbone) == ("2024", Path("backbone.zip"))
    said = capsys.readouterr().out
    assert "not found: 1, such as scans/b.jpg" in said and "the backbone knows: 1" in said


def test_a_library_s_headers_are_listed_and_then_mapped(capsys):
    write_plates("scans", "a.jpg")
    Path("plates.csv").write_text("Neg. no: 1,Bestimmung\nscans/a.jpg,Corvus corax\n")
    assert main(["init", "plates.csv"]) == 1 and "Bestimmung" in capsys.readouterr().err
    mapping = ["--column", "file=Neg. no: 1", "--column", "name=Bestimmung"]
    assert main(["init", "plates.csv", *mapping]) == 0
    assert read_collection(written().illustrations)["name"].tolist() == ["Corvus corax"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent"], "absent does not exist"),
        (["."], "from outside the folder"),
        (["unnamed"], "zice label"),
        (["elsewhere.csv"], "None of the files"),
        (["named", "--backbone", "elsewhere.csv"], "elsewhere.csv"),
        (["named", "--name", "a/b"], "name:"),
    ],
)
def test_a_config_that_would_not_work_is_not_written(arguments, message, capsys):
    write_plates("named", "Corvus corax.jpg")
    write_plates("unnamed", "scan_001.jpg", "scan_002.jpg")
    Path("elsewhere.csv").write_text("file,name\na.jpg,Corvus corax\n")
    assert main(["init", *arguments]) == 1
    assert message in capsys.readouterr().err and not Path("config.yaml").exists()


def test_plates_need_no_names_where_a_review_has_named_them():
    write_plates("unnamed", "a.jpg")
    Path("plates.csv").write_text("file\nunnamed/a.jpg\n")
    saved(decisions(act("Ana", "Pica pica")), Path("ana.csv"))
    assert main(["init", "plates.csv", "--decisions", "absent.csv"]) == 1
    assert main(["init", "plates.csv", "--decisions", "ana.csv", "--cache", "cache"]) == 0
    snakemake(Path.cwd(), listed := "results/plates/catalogue/illustrations.parquet")
    assert pd.read_parquet(listed)["file"].tolist() == ["unnamed/a.jpg"]
    assert Path("results/plates/decisions_to_check.csv").exists()


def test_the_user_s_config_is_never_replaced(capsys):
    write_plates("named", "Corvus corax.jpg")
    Path("config.yaml").write_text("name: mine\n")
    assert main(["init", "named"]) == 1 and "exists already" in capsys.readouterr().err
    assert Path("config.yaml").read_text() == "name: mine\n"


def test_names_match_from_a_list_a_table_or_a_file():
    write_dump()
    table = pd.DataFrame({"name": ["Corvus corax L.", None], "shelf": ["A", "B"]}, [7, 7])
    found = zice.match(table, "backbone.zip")
    assert found["outcome"].tolist() == ["accepted", "unmatched"]
    assert found["shelf"].tolist() == ["A", "B"] and found.index.tolist() == [7, 7]
    Path("names.txt").write_text("Corvus corax L.\n")
    for names in (["Corvus corax L."], "names.txt"):
        assert zice.match(names, "backbone.zip")["species"].tolist() == ["Corvus corax"]
    slip = ["Corvus coraxx"]
    assert zice.match(slip, "backbone.zip")["suggestions"].notna().all()
    assert zice.match(slip, "backbone.zip", suggestions=False)["suggestions"].isna().all()
    with pytest.raises(zice.ZiceError, match="in a list"):
        zice.match("Corvus corax", "backbone.zip")
