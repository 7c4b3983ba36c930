"""A library's own headers, and the columns that have no role."""

import pandas as pd
import pytest

from zice.cli.main import build_parser
from zice.config.data import Collection
from zice.config.loading import load_config
from zice.dataset.records import own_columns, with_users_columns
from zice.errors import ZiceError
from zice.sources.catalogue import OTHERS, read_collection, scan_files


def read(folder, header, **columns):
    """The header that each column came from."""
    (folder / "t.csv").write_text(f"Prints, 2024\n{header}\n{header.replace(';', '!;')}!\n")
    table = read_collection(Collection(path=folder / "t.csv", columns=columns))
    row = with_users_columns(table.drop(columns=["path", "readings", "reviewed"])).iloc[0]
    return row.dropna().str.removesuffix("!").to_dict()


def test_plain_headers_need_no_mapping(tmp_path):
    header = "Object no.;Image file;Taxon;Artist;Rights;Year;Medium"
    roles = ["identifier", "file", "name", "credit", "licence", "date", "medium"]
    assert read(tmp_path, header) == dict(zip(roles, header.split(";"), strict=True))


def test_a_nearer_header_wins_and_the_other_is_kept(tmp_path):
    found = read(tmp_path, "Filename;file;Taxon;name;Artist;Illustrator;Problem")
    assert (found["file"], found["name"], found["given_problem"]) == ("file", "name", "Problem")
    assert {"filename", "taxon", "artist", "illustrator"} < set(found) and "credit" not in found


def test_a_mapping_overrules_and_loses_no_column(tmp_path):
    columns = {"name": "det.", "file": "Negative", "identifier": "negative", "credit": None}
    assert read(tmp_path, "Name;Negative;Det;Artist", **columns) == {
        "given_name": "Name",
        "file": "Negative",
        "identifier": "Negative",
        "name": "Det",
        "artist": "Artist",
    }


@pytest.mark.parametrize(
    ("header", "columns", "cause"),
    [
        ("Negative;Det;Date", {}, r"`Negative`, `Det`, `Date`\. .*--column \"file=HEADER\""),
        ("file;Genus;Species", {}, r"`Genus`, `Species`\. .*--column \"name=HEADER\""),
        ("file;name;Taxon", {"name": "Taxn"}, "no header row with .* `Taxn`"),
        ("file;name;Rights", {"licence": "Terms"}, "and `Terms`"),
        ("file;Taxon;Latin name", {}, "`Taxon` and `Latin name` could both be `name`"),
        ("file;Taxon;taxon", {}, "more than one column `name`"),
    ],
)
def test_a_missing_or_doubtful_column_is_explained(tmp_path, header, columns, cause):
    with pytest.raises(ZiceError, match=cause):
        read(tmp_path, header, **columns)


def test_a_row_of_data_is_not_taken_for_the_header(tmp_path):
    (tmp_path / "t.csv").write_text("Negative,Type\na.jpg,Image\nb.jpg,Image\n")
    with pytest.raises(ZiceError, match="`Negative`, `Type`"):
        read_collection(Collection(path=tmp_path / "t.csv"), named=False)


def test_the_dataset_ends_with_the_users_columns_which_no_study_sees():
    cells = ['{"species": "raven", "held_out": "01"}', None]
    plates = pd.DataFrame({"species": "Corvus corax", OTHERS: cells, "reason": None}, dtype="str")
    spread = with_users_columns(plates)
    assert list(spread) == ["species", "reason", "given_species", "held_out"]
    assert spread["held_out"][0] == "01" and spread["held_out"].isna()[1]
    assert list(own_columns(spread)) == ["species", "reason"]


def test_columns_on_the_command_line(capsys):
    def parse(*columns):
        options = [part for column in columns for part in ("--column", column)]
        return build_parser().parse_args(["label", "a.csv", "--output=b.csv", *options]).columns

    assert parse("Name=Taxon", "file=Image file") == {"name": "Taxon", "file": "Image file"}
    assert parse() == {}
    for columns, cause in [
        (["x"], "ROLE=H"),
        (["Taxon=name"], "no role"),
        (["url=a"] * 2, "twice"),
    ]:
        with pytest.raises(SystemExit):
            parse(*columns)
        assert cause in capsys.readouterr().err


def test_the_config_takes_columns_and_all_that_zice_label_takes(tmp_path):
    (tmp_path / "t.csv").write_text("Negative\na.jpg\n")
    (tmp_path / "b.pdf").touch()
    base = {"data": str(tmp_path), "illustrations": {"path": "."}, "gbif": {"use": "dump"}}
    given = {"scans": ["t.csv", "b.pdf#page=2"], "columns": {"file": "Negative"}, "whole": True}
    labelling = load_config(base | {"labelling": given}).labelling
    assert labelling.whole and labelling.scans[1] == tmp_path / "b.pdf#page=2"
    watched = {file.name for file in scan_files(labelling.scans, labelling.columns)}
    assert watched == {"t.csv", "b.pdf", "a.jpg"}
    with pytest.raises(ZiceError, match=r"labelling\.columns: `taxon` is no role"):
        load_config(base | {"labelling": {"columns": {"Taxon": "name"}}})
