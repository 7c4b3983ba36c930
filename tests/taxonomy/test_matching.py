import io
import zipfile

import pandas as pd
import pyarrow as pa
import pytest

from zice.cli.main import main
from zice.errors import ZiceError
from zice.sources.backbone_dump import TAXON_COLUMNS
from zice.taxonomy.backbone import COLUMNS, open_dump, write_backbone
from zice.taxonomy.corrections import apply_corrections, read_corrections
from zice.taxonomy.matching import match_names, names_of

BIRD = "Animalia|Chordata|Aves|Passeriformes"
ROWS = f"""\
0|||"Quoted name||species|accepted|{BIRD}|Corvidae|Quoted
1|||Corvus corax|Linnaeus, 1758|species|accepted|{BIRD}|Corvidae|Corvus
2|||Corvus corone|Linnaeus, 1758|species|accepted|{BIRD}|Corvidae|Corvus
3|2||Corvus corone cornix||subspecies|accepted|{BIRD}|Corvidae|Corvus
4||3|Corone cornix||species|synonym|{BIRD}|Corvidae|Corvus
5||1|Corvus niger|Smith, 1800|species|synonym|{BIRD}|Corvidae|Corvus
6||2|Corvus niger|Jones, 1810|species|proparte synonym|{BIRD}|Corvidae|Corvus
7||2|Corvus corax|Brown, 1820|species|heterotypic synonym|{BIRD}|Corvidae|Corvus
8|||Corvus|Linnaeus, 1758|genus|accepted|{BIRD}|Corvidae|Corvus
9||8|Corvus dubius||species|synonym|{BIRD}|Corvidae|Corvus
10|||Agathis montana||species|accepted|Plantae|Tracheophyta|Pinopsida|Pinales|Araucariaceae|Agathis
11|||Agathis montana||species|accepted|Animalia|Arthropoda|Insecta|Hymenoptera|Braconidae|Agathis
12|||Clupea harengus||species|accepted|Animalia|Chordata||Clupeiformes|Clupeidae|Clupea
13|||Papilio rumina||species|accepted|Animalia|Arthropoda|Insecta|Lepidoptera|Papilionidae|Papilio
14|||Hyla burgeri||species|doubtful|Animalia|Chordata|Amphibia|Anura|Hylidae|Hyla
15||1|Corvus maximus||species|homotypic synonym|{BIRD}|Corvidae|Corvus
16||1|Corvus falsus||species|misapplied|{BIRD}|Corvidae|Corvus
19|||Corvus||family|accepted|Animalia|Mollusca|||Corvus|
17||18|Corvus primus||species|synonym|{BIRD}|Corvidae|Corvus
18||17|Corvus secundus||species|synonym|{BIRD}|Corvidae|Corvus""".splitlines()


def write_dump(path, rows=ROWS):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "backbone/Taxon.tsv", "\n".join(["|".join(TAXON_COLUMNS), *rows]).replace("|", "\t")
        )
        archive.writestr(
            "VernacularName.tsv", "taxonID\tvernacularName\tlanguage\n1\tRaaf\tnl\n1\tRaven\ten\n"
        )
    return path


@pytest.fixture(params=[1, -1], ids=["forwards", "backwards"])
def backbone(request, tmp_path):
    return open_dump(write_dump(tmp_path / "backbone.zip", ROWS[:: request.param]), tmp_path)


CASES = [
    ("Corvus corax", "accepted", "Corvus corax", ""),
    ("Corvus corax Brown", "synonym", "Corvus corone", ""),
    ("Corvus maximus", "synonym", "Corvus corax", ""),
    ("Corvus corone cornix", "accepted", "Corvus corone", ""),
    ("Corvus corax varius", "accepted", "Corvus corax", "`varius` is taken for a subspecies"),
    ("Corone cornix", "synonym", "Corvus corone", ""),
    ("Corvus niger", "ambiguous", "", "Corvus corax (Corvidae) or Corvus corone (Corvidae)"),
    ("Corvus niger Jones", "synonym", "Corvus corone", ""),
    ("Corvus sp.", "ambiguous", "", "genus Corvus (Chordata) or family Corvus (Mollusca)"),
    ("genus Corvus", "higher", "", ""),
    ("Corvus Linnaeus", "higher", "", ""),
    ("Corvus ignotus", "unmatched", "", ""),
    ("Corvus falsus", "unmatched", "", ""),
    ("Corvus dubius", "unmatched", "", "a synonym that leads to no accepted taxon"),
    ("Corvus primus", "unmatched", "", "a synonym that leads to no accepted taxon"),
    ("Papilio rumiko", "unmatched", "", "did you mean Papilio rumina?"),
    ("Hyla bürgeri", "accepted", "Hyla burgeri", "doubtful in the backbone"),
]


def test_outcomes(backbone):
    matches = match_names([case[0] for case in CASES], backbone).fillna("")
    assert list(matches[["name", "outcome", "species", "notes"]].itertuples(False, None)) == CASES


def test_lineages(backbone):
    wasp, herring, raven = match_names(
        ["Agathis montana", "Clupea harengus", "Corvus corax"], backbone
    ).to_dict("records")
    assert wasp["class"] == "Insecta"
    assert pd.isna(herring["class"]) and herring["order"] == "Clupeiformes"
    assert raven["english"] == "Raven"
    assert len(backbone.names()) == len(ROWS) - 1


def test_only_unambiguous_synonyms_speak_for_a_species(backbone):
    assert names_of(["Corvus corax"], backbone) == {
        "Corvus corax": ["Corvus corax", "Corvus maximus"]
    }


def correct(tmp_path, backbone, table):
    (tmp_path / "c.csv").write_text(table)
    matches = match_names(
        ["Corvus Niger L.", "Corvus corax", "Corvus corax", "Clupea harengus"], backbone
    )
    return apply_corrections(
        matches, pd.Series(list("abcd")), read_corrections(tmp_path / "c.csv"), backbone
    )


def test_corrections_override_any_match(tmp_path, backbone):
    table = (
        "file,name,correction\n,Corvus niger,Corvus maximus\nc,,Corvus corone\n,Clupea"
        " harengus,exclude\n"
    )
    species = correct(tmp_path, backbone, table)["species"].fillna("").tolist()
    assert species == ["Corvus corax", "Corvus corax", "Corvus corone", ""]


def test_a_table_without_corrections_changes_nothing(tmp_path, backbone):
    outcomes = correct(tmp_path, backbone, "name,correction\nCorvus niger,\n")["outcome"]
    assert outcomes.tolist() == ["ambiguous", "accepted", "accepted", "accepted"]


def test_a_doubtful_caption_is_corrected_to_the_letter(backbone):
    matches = match_names(["Corvus cf. corax", "Corvus cf. corone", "Corvus sp."], backbone)
    corrected = apply_corrections(
        matches, pd.Series(list("abc")), {"corvus cf. corax": "Corvus corax"}, backbone
    )
    assert corrected["species"].notna().tolist() == [True, False, False]


def test_a_misspelt_correction_is_an_error(tmp_path, backbone):
    with pytest.raises(ZiceError, match=r"Corvus corix.*did you mean Corvus corax"):
        correct(tmp_path, backbone, "name,correction\nCorvus niger,Corvus corix\n")


def test_a_chain_of_synonyms_is_followed_across_the_groups_of_the_file(tmp_path):
    rows = [{"id": "0", "name": "Corvus corax", "rank": "species", "status": "accepted"}]
    rows += [
        {"id": str(n + 1), "accepted": str(n), "name": f"Corax {letter}us"}
        | {"rank": "species", "status": "synonym"}
        for n, letter in enumerate(["alb", "nigr", "rubr", "flav", "fusc", "can"])
    ]
    schema = pa.schema((column, pa.string()) for column in COLUMNS)
    groups = [pa.Table.from_pylist([row], schema) for row in rows]
    backbone = write_backbone(groups, "a chain", tmp_path / "backbone.parquet")
    assert match_names(["Corax canus"], backbone)["species"].item() == "Corvus corax"


def test_a_damaged_index_is_built_again(tmp_path, backbone):
    backbone.path.write_bytes(b"damaged")
    again = open_dump(tmp_path / "backbone.zip", tmp_path)
    assert match_names(["Corvus corax"], again)["outcome"].item() == "accepted"


def test_the_match_command(tmp_path, capsys):
    (tmp_path / "names.txt").write_text("Corvus maximus\n=1+1\n")
    names = str(tmp_path / "names.txt")
    assert main(["match", names, "--backbone", str(write_dump(tmp_path / "b.zip"))]) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert table[["name", "outcome"]].to_numpy().tolist() == [
        ["Corvus maximus", "synonym"],
        ["'=1+1", "unmatched"],
    ]
    assert main(["match", names, "--backbone", names]) == 1
    assert "cannot be read as a GBIF backbone dump" in capsys.readouterr().err


def test_the_real_plates_give_the_reference_counts(shared_data, tmp_path):
    backbone = open_dump(shared_data / "taxonomy/backbone.zip", tmp_path)
    outcomes = match_names(pd.read_csv(shared_data / "plates/plates.csv")["name"], backbone)[
        "outcome"
    ]
    assert outcomes.value_counts()[["accepted", "synonym", "ambiguous"]].tolist() == [1522, 664, 7]
