import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zice.errors import ZiceError
from zice.storage.tables import read_lines, read_table, to_csv

CLEAN = [["a.jpg", "Hyla bürgeri"], ["b.jpg", "Corvus corax Linnaeus, 1758"]]
COMMAS = 'file,name\na.jpg,Hyla bürgeri\nb.jpg,"Corvus corax Linnaeus, 1758"\n'
SEMICOLONS = "file;name\na.jpg;Hyla bürgeri\nb.jpg;Corvus corax Linnaeus, 1758\n"


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, ["file", "url"], ["name"])


@pytest.mark.parametrize(
    "content",
    [
        COMMAS,
        COMMAS.encode("utf-8-sig"),
        COMMAS.replace("\n", "\r\n").encode("cp1252"),
        COMMAS.replace("\n", "\r"),
        COMMAS.replace("file,name", " File , Scientific Name"),
        COMMAS.replace("\n", "\n\n,\n"),
        "Plates, 2024\n\n" + COMMAS,
        COMMAS + "file,name\n",
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace("\n", ";;\n"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path / "t.csv", content).to_numpy().tolist() == CLEAN


def test_workbooks_and_parquet(tmp_path):
    table = pd.DataFrame(CLEAN, columns=["File", "Name"])
    table.to_parquet(tmp_path / "t.parquet")
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame({"notes": ["read me"]}).to_excel(book, sheet_name="About")
        table.to_excel(book, sheet_name="Plates", startrow=2, index=False)
    for name in ("t.parquet", "t.xlsx"):
        assert read_table(tmp_path / name, ["file"], ["name"]).to_numpy().tolist() == CLEAN


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "file,species\na,b\n", "no header row with `file` or `url` and `name`"),
        ("t.csv", "", "no header row"),
        ("t.csv", "file,name\na,Corvus corax L., 1758\n", "line 2: 3 cells under 2"),
        ("t.csv", 'file,name\n"a,b\nc,d\n', "quotation mark"),
        ("t.csv", 'file,name\na,"b\nc,d\n', "quotation mark"),
        ("t.csv", "file,name,Name\na,b,c\n", "more than one column `name`"),
        ("t.xlsx", "file,name\n", "cannot be read"),
        ("t.xls", "", "save this workbook as"),
    ],
)
def test_an_unclear_table_names_the_cause(tmp_path, name, content, cause):
    with pytest.raises(ZiceError, match=cause):
        read(tmp_path / name, content)


@given(st.lists(st.text("=+-@'\",;ab<é", min_size=1), min_size=1))
def test_exports_hold_no_formula_and_read_back(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("csv") / "t.csv"
    table = pd.DataFrame({"file": texts, "name": "Pica pica"})
    assert read(path, to_csv(table))["file"].tolist() == texts
    assert not pd.read_csv(path, dtype=str)["file"].str[0].isin(list("=+-@")).any()


def test_a_column_name_is_no_formula_either(tmp_path):
    text = to_csv(pd.DataFrame({"file": ["a.jpg"], "name": "Pica pica", "=sum": "1"}))
    assert text.startswith("file,name,'=sum\r\n")
    assert list(read(tmp_path / "t.csv", text)) == ["file", "name", "=sum"]


def test_one_column_and_quotation_marks_between_tabs(tmp_path):
    (tmp_path / "one.csv").write_text("file\na.jpg\n")
    assert read_table(tmp_path / "one.csv", ["file"])["file"].tolist() == ["a.jpg"]
    table = read(tmp_path / "t.tsv", 'file\tname\tcredit\na\tb\t"Birds" by Gould\n')
    assert table["credit"].tolist() == ['"Birds" by Gould']


def test_lists_skip_blanks_and_comments(tmp_path):
    (tmp_path / "n.txt").write_bytes(
        "# birds\r\n Pica pica \r\n\r\nFringilla cœlebs".encode("cp1252")
    )
    assert read_lines(tmp_path / "n.txt") == ["Pica pica", "Fringilla cœlebs"]


@pytest.mark.parametrize("file", ["001_№5.tif", "½×¾.tif", "a±b°.tif", "Ødön §1.tif", "鳥図.tif"])
def test_valid_utf8_is_read_as_utf8(tmp_path, file):
    assert read(tmp_path / "t.csv", f"file,name\n{file},Pica pica\n")["file"].item() == file


def test_a_merged_cell_holds_for_all_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Plates"], ["file", "name", "source"], ["a", "Pica pica", "A"], ["b"], ["c"]]:
        book.active.append(row)
    for area in ("A1:C1", "B3:B4", "C3:C5"):
        book.active.merge_cells(area)
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", ["file"], ["name"]).fillna("")
    assert table.to_numpy().tolist() == [
        ["a", "Pica pica", "A"],
        ["b", "Pica pica", "A"],
        ["c", "", "A"],
    ]
