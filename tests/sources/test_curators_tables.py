"""Corrections and decisions, as people type them and spreadsheets save them."""

import pandas as pd
import pytest

from zice.config.data import Collection
from zice.demo.collection import demo_lineages, write_backbone
from zice.errors import ZiceError
from zice.labelling.decisions.reading import read_acts
from zice.stages.dataset import catalogue, match
from zice.taxonomy.backbone import open_dump


def corrected(folder, rows):
    (folder / "plates").mkdir()
    (folder / "plates/a.jpg").touch()
    (folder / "t.csv").write_text("file,name\nplates/a.jpg,Corvus corax\n")
    (folder / "c.csv").write_text(f"file,name,correction\n{rows}\n")
    write_backbone(folder / "b.zip", demo_lineages())
    listed, matched = folder / "c.parquet", folder / "m.parquet"
    catalogue.run("illustrations", Collection(path=folder / "t.csv"), listed)
    match.run(listed, open_dump(folder / "b.zip", folder).path, folder / "c.csv", matched)
    return pd.read_parquet(matched)["species"].item()


@pytest.mark.parametrize("file", ["plates\\a.jpg", "./plates/a.jpg", "{}/plates/a.jpg"])
def test_a_correction_finds_its_file(tmp_path, caplog, file):
    assert corrected(tmp_path, f"{file.format(tmp_path)},,Pica pica") == "Pica pica"
    assert not caplog.text


def test_a_correction_that_applies_to_nothing_is_reported(tmp_path, caplog):
    rows = "plates/b.jpg,,Pica pica\n,Alca torda,exclude\n,Corvus corax,Pica pica"
    assert corrected(tmp_path, rows) == "Pica pica"
    assert "`Alca torda`, `plates/b.jpg`." in caplog.text and "Corvus" not in caplog.text


def decided(folder, dates, version="1"):
    rows = "".join(f"{n}.jpg;Pica pica;{date};{version}\n" for n, date in enumerate(dates))
    (folder / "d.csv").write_text(f"file;name;date;format\n{rows}")
    return [act.date for act in read_acts([folder / "d.csv"])]


def test_dates_come_back_in_iso_form(tmp_path):
    dates = ["2027-03-01", "01.03.2027", "1.3.27", "46447", "46447.0", "2027-03-01 00:00:00"]
    dates += ["2027/3/1", "1-Mar-27", "March 1, 2027"]
    assert decided(tmp_path, dates) == ["2027-03-01"] * len(dates)


def test_one_clear_date_settles_the_column(tmp_path):
    assert decided(tmp_path, ["01/03/2027", "13/03/2027"]) == ["2027-03-01", "2027-03-13"]
    assert decided(tmp_path, ["3/1/27", "3/13/27"]) == ["2027-03-01", "2027-03-13"]


@pytest.mark.parametrize(
    ("dates", "version", "cause"),
    [
        (["01/03/2027"], "1", "could be 2027-01-03 or 2027-03-01"),
        (["13/03/2027", "03/13/2027", "01/03/2027"], "1", "could be"),
        (["2027-02-30"], "1", "cannot be read"),
        ([""], "3.0", "newer release"),
        ([""], "one", "`format` is `one`"),
    ],
)
def test_unclear_decisions_name_the_cause(tmp_path, dates, version, cause):
    with pytest.raises(ZiceError, match=cause):
        decided(tmp_path, dates, version)


@pytest.mark.parametrize("version", ["1.0", "1,00"])
def test_the_format_is_a_number(tmp_path, version):
    assert decided(tmp_path, ["2027-03-01"], version) == ["2027-03-01"]
