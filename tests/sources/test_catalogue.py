import pandas as pd
import pytest

from zice.config.data import Collection
from zice.dataset.records import with_scans_records
from zice.dataset.selection import fold_engravings
from zice.dataset.tables import Dataset, Run
from zice.demo.collection import demo_lineages, write_backbone
from zice.sources.catalogue import as_catalogue, read_collection
from zice.stages.dataset import catalogue, match
from zice.taxonomy.backbone import open_dump

FOLDER = {
    "Corvus corax.jpg": "Corvus corax",
    "001_Corvus_corone_2.tif": "Corvus corone",
    "Old scans/pica-pica-03.png": "Pica pica",
    "Turdus merula/male adult.jpg": "Turdus merula",
    "Aves/Turdus pilaris/1850/IMG_0001.JPG": "Turdus pilaris",
    "Larus/marinus (2).jpg": "Larus marinus",
    "Felis leo - 1700-1880 - Print - UBA01 IZ123.tif": "Panthera leo",
    "Laridae/scan 7.jpg": "higher",
    "Laridae/Larus marinas.jpg": "unmatched",
    "Aves/Falco antiquus.jpg": "unmatched",
    "Larus/antiquus.jpg": "unmatched",
    "Alca torda/Uria aalge.jpg": "ambiguous",
    "Alca torda. 2. Uria aalge.jpg": "ambiguous",
    "Alca torda/Alca torda (?).jpg": "higher",
    "Alca torda/Alca cf. torda.jpg": "higher",
    "Alca torda/Alca torda mimic.jpg": "unmatched",
    "Alca torda/hybrid.jpg": "unmatched",
    "Alca torda/seen from behind.jpg": "Alca torda",
    "Alca_torda_2_hybrid.jpg": "unmatched",
    "Alca torda - hybrid.jpg": "unmatched",
    "Alca torda 10 x 15.jpg": "Alca torda",
    "Alca_7-punctata.jpg": "unmatched",
    "Alca 2 male.jpg": "higher",
    "Gulls and auks/Alca torda.jpg": "Alca torda",
}


def test_names_come_from_files_or_their_folders(tmp_path):
    for file in [*FOLDER, "Thumbs.db", "Larus/._marinus.jpg"]:
        (tmp_path / "in" / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / file).touch()
    write_backbone(tmp_path / "b.zip", demo_lineages())
    listed, matched = tmp_path / "c.parquet", tmp_path / "m.parquet"
    catalogue.run("illustrations", Collection(path=tmp_path / "in"), listed)
    match.run(listed, open_dump(tmp_path / "b.zip", tmp_path).path, None, matched)
    found = pd.read_parquet(matched)
    assert (
        dict(
            zip(
                pd.read_parquet(listed)["file"],
                found["species"].fillna(found["outcome"]),
                strict=True,
            )
        )
        == FOLDER
    )


def test_a_table_finds_its_files_and_keeps_credits(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/mu\u0308ller.jpg").touch()
    (tmp_path / "t.csv").write_text(
        "file,url,name,Credit,License\na\\müller.jpg,,Pica"
        " pica,Gould,CC0\nb.jpg,https://example.org/b,Pica pica,,\n"
    )
    local, remote = read_collection(Collection(path=tmp_path / "t.csv")).to_dict("records")
    assert (local["path"], local["credit"], local["licence"]) == (
        f"{tmp_path}/a/mu\u0308ller.jpg",
        "Gould",
        "CC0",
    )
    assert pd.isna(remote["path"]) and remote["url"] == "https://example.org/b"


def test_a_decided_figure_keeps_the_record_of_its_scan():
    box = "-1-2-30-40-0"
    listed = {"a": "Gould", f"a{box}": "Richter", "b-2": "Lear", f"c{box}": "Wolf"}
    decided = {"a": "Gould", "a-0-0-9-9-90": "Gould", f"a{box}": "Richter", f"b-2{box}": "Lear"}
    decided |= {"c": "Wolf", f"b{box}": ""}
    cells = {column: list(listed.values()) for column in ("credit", "licence", "identifier")}
    plates = pd.concat(
        [
            as_catalogue(pd.DataFrame(cells | {"name": "Aves"})),
            as_catalogue(pd.DataFrame({"name": ["Pica pica"] * len(decided)}), reviewed=True),
        ],
        ignore_index=True,
    ).assign(digest=[*listed, *decided])
    figures = with_scans_records(plates).query("reviewed").fillna("")
    assert [figures[column].tolist() for column in cells] == [list(decided.values())] * 3
    assert set(figures["name"]) == {"Pica pica"}
    assert with_scans_records(plates[:4]).equals(plates[:4])


def test_a_decided_figure_is_not_tested_on_with_its_book():
    splits = pd.DataFrame({"digest": list("abc"), "split": "train"})
    plates = splits.assign(source=list("xxy"), reviewed=[False, True, False])
    dataset = Dataset(pd.DataFrame(), plates, splits.assign(split_seed=0, held_out=False))
    assert dataset.book_left_out(Run(0, without_source="x"))["digest"].tolist() == ["a"]


@pytest.mark.parametrize(
    ("species", "reviewed", "kept", "flagged"),
    [
        (["A a", "A a"], [False, False], ["0"], False),
        (["A a", "B b"], [False, False], [], True),
        (["A a", "B b"], [False, True], ["1"], True),
        ([None, "B b"], [False, False], ["1"], True),
        ([None, "B b"], [True, False], ["1"], True),
    ],
)
def test_an_engraving_counts_once(species, reviewed, kept, flagged):
    plates = pd.DataFrame(
        {"species": species, "file": ["0", "1"], "digest": ["0", "1"]}, dtype="str"
    )
    plates = plates.assign(
        reviewed=reviewed, engraving="e", name="?", genus="G", problem=pd.Series(dtype="str")
    )
    folded = fold_engravings(
        plates.assign(**dict.fromkeys(["phylum", "class", "order", "family"], "T"))
    )
    assert folded[folded["problem"].isna()]["file"].tolist() == kept
    assert folded["other_names"].notna().tolist() == [flagged] * 2
