"""What the text of an old name suggests, and `zice match` on tables."""

import io
import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_matching import write_dump

from zice.cli.main import main
from zice.storage.tables import NoHeader
from zice.taxonomy.backbone import open_dump
from zice.taxonomy.matching import match_names
from zice.taxonomy.old_names.index import NameIndex
from zice.taxonomy.old_names.options import find_options
from zice.taxonomy.old_names.stems import as_array, shares_stem, stem, stems
from zice.taxonomy.old_names.suggestions import match_table, read_names

BIRD = "Animalia|Chordata|Aves"
ROWS = f"""\
1|||Cyanocitta stelleri|(Gmelin, 1788)|species|accepted|{BIRD}|Passeriformes|Corvidae|Cyanocitta
2|||Polysticta stelleri|(Pallas, 1769)|species|accepted|{BIRD}|Anseriformes|Anatidae|Polysticta
3|||Cyanocitta cristata||species|accepted|{BIRD}|Passeriformes|Corvidae|Cyanocitta
4||3|Cyanura cristata||species|synonym|{BIRD}|Passeriformes|Corvidae|Cyanocitta
5|||Buteo buteo||species|accepted|{BIRD}|Accipitriformes|Accipitridae|Buteo
6|||Bufo bufo||species|accepted|Animalia|Chordata|Amphibia|Anura|Bufonidae|Bufo
7||6|Bufo vulgaris||species|synonym|Animalia|Chordata|Amphibia|Anura|Bufonidae|Bufo
8|5||Buteo buteo vulpinus||subspecies|accepted|{BIRD}|Accipitriformes|Accipitridae|Buteo
9||8|Falco desertorum||species|synonym|{BIRD}|Accipitriformes|Accipitridae|Buteo""".splitlines()


@pytest.fixture
def backbone(tmp_path):
    return open_dump(write_dump(tmp_path / "backbone.zip", ROWS), tmp_path)


@pytest.mark.parametrize(
    "words",
    [
        *("caudatus caudata caudatum", "belli bellii", "niger nigra nigrum", "claviger clavigera"),
        *("coerulea caeruleus cerulea", "sylvestris silvestre", "Cysticola Cisticola"),
    ],
)
def test_genders_and_old_spellings_share_a_stem(words):
    *same, other = stems(pd.Series([*words.split(), "cristata"]))
    assert len(set(same)) == 1 and other not in same


def plain_stem(word):
    rules = {"[^a-z]": "", "ae|oe": "e", "[yj]": "i", "ph": "f", "k|ch": "c", "th": "t", "rh": "r"}
    rules |= {"w": "v", r"([cfilmnprst])\1+": r"\1", "([^aeiou])er$": r"\1ra"}
    rules |= {"([fg])er(us|um|a)$": r"\1ra", "^(.{3,}?)i?(us|um|is|es|os|on|as|a|e|i|o)$": r"\1"}
    word = word.lower()
    for pattern, replacement in rules.items():
        word = re.sub(pattern, replacement, word)
    return word


PIECES = [*"aeiouyjkwhcptrlsgfbP-é\n", "er", "us", "um", "on", "nig"]


@settings(deadline=None, max_examples=50)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), max_size=40))
def test_stems_follow_their_rules_for_any_words(words):
    expected, series = [plain_stem(word) for word in words], pd.Series(words, dtype="str")
    assert stems(series).tolist() == [stem(word) for word in words] == expected
    found = shares_stem(as_array(series), pd.Series(expected[::2], dtype="str"))
    assert found.tolist() == [each in expected[::2] for each in expected]


@pytest.mark.parametrize("name", ["Cyanura stellerii", "Ignota vulpina", "Falco", "Ignota nulla"])
def test_an_index_for_some_names_gives_them_the_options_of_the_whole(backbone, name):
    asked = pd.DataFrame({"name": [name], "source": None}, dtype="str")
    part, whole = NameIndex.read(backbone, asked=asked["name"]), NameIndex.read(backbone)
    assert len(part.names) < len(whole.names)
    for table in ("taxa", "pairs", "terms"):
        pd.testing.assert_frame_equal(
            *(getattr(find_options(asked, index), table) for index in (part, whole))
        )


def test_no_suggestions_leaves_the_matches_as_they_are(tmp_path, backbone, capsys):
    (tmp_path / "names.txt").write_text("Cyanura cristata\nCyanocitta cristota\n")
    arguments = [tmp_path / "names.txt", "--backbone", tmp_path / "backbone.zip"]
    tables = []
    for options in ([], ["--no-suggestions"]):
        assert main(["match", *map(str, arguments), *options]) == 0
        tables.append(pd.read_csv(io.StringIO(capsys.readouterr().out)))
    assert [table[["notes", "suggestions"]].count().sum() for table in tables] == [2, 0]
    pd.testing.assert_frame_equal(*(t.drop(columns=["notes", "suggestions"]) for t in tables))


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("Cyanura stellerii", "Cyanocitta stelleri"),  # where the old genus leads
        ("Ignota stelleri Pallas", "Polysticta stelleri"),
        ("Ignota stelleri Gmel.", "Cyanocitta stelleri"),
        ("Cyanocitta cristota", "Cyanocitta cristata"),
        ("Polysticta ste11eri", "Polysticta stelleri"),
        ("Buteo vulpina", "Buteo buteo"),  # now a subspecies
        ("Buteo desertorum", "Buteo buteo"),
    ],
)
def test_the_first_suggestion_which_is_never_applied(backbone, name, first):
    (row,) = match_table(pd.DataFrame({"name": [name]}), backbone).to_dict("records")
    assert row["suggestions"].startswith(first)
    assert row["outcome"] == "unmatched" and pd.isna(row["species"])


def test_a_buzzard_is_no_misprinted_toad(backbone):
    notes = match_names(["Buteo vulgaris", "Bufa vulgaris"], backbone)["notes"].fillna("")
    assert notes.tolist() == ["", "did you mean Bufo vulgaris?"]


def test_a_hidden_synonym_leaves_no_trace(backbone):
    names = NameIndex.read(backbone, ["Cyanura cristata", "Buteo buteo"]).names
    assert "Cyanura" not in set(names["genus"]) and "Buteo buteo" in set(names["name"])


def test_a_table_is_told_from_a_list_by_its_first_line(tmp_path):
    def read(file, text):
        (tmp_path / file).write_text(text)
        return read_names(tmp_path / file).to_dict("list")

    assert read("a.txt", "name\tshelf\nMus rattus\t1") == {"name": ["Mus rattus"], "shelf": ["1"]}
    assert read("a.tsv", "Mus rattus L., 1758") == {"name": ["Mus rattus L., 1758"]}
    with pytest.raises(NoHeader):
        read("a.csv", "shelf,species\n1,Mus rattus")


def test_match_keeps_a_tables_rows_and_columns_and_still_takes_a_list(backbone, tmp_path, capsys):
    def matched(text):
        (tmp_path / "names.csv").write_text(text)
        assert main(["match", f"{tmp_path}/names.csv", f"--backbone={tmp_path}/backbone.zip"]) == 0
        return pd.read_csv(io.StringIO(capsys.readouterr().out), dtype=str).fillna("")

    table = matched("Shelf;Name;Family\n007;Cyanura stelleri;jays\n8;;\n9;Buteo buteo;hawks\n")
    assert table[["shelf", "given_family", "family"]].to_numpy().tolist() == [
        ["007", "jays", ""],
        ["8", "", ""],
        ["9", "hawks", "Accipitridae"],
    ]
    assert table["suggestions"].str[:10].tolist() == ["Cyanocitta", "", ""]
    assert matched("Buteo buteo\nBufo vulgaris\n")["species"].tolist() == [
        "Buteo buteo",
        "Bufo bufo",
    ]
