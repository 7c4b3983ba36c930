"""Labels and decisions as Darwin Core."""

import json
import zipfile

import pandas as pd
import pytest
from deciding import act, decisions, digest_of, label, labels, old_act, saved
from dwca.read import DwCAReader
from workflows import ROOT

from zice.cli.main import main
from zice.config.publication import Publication
from zice.config.study import STARTER
from zice.errors import ZiceError
from zice.labelling.darwin_core.exporting import export_labels
from zice.labelling.darwin_core.public import is_local
from zice.labelling.decisions import to_check
from zice.labelling.model import SavedModel

MODEL = ROOT / "tests/formats/2/model"
STATUS, VERIFIED = "identificationVerificationStatus", "verified by a person"
ABOUT = ["--title=Plates <of> birds & beasts", "--publisher=A library", "--licence=CC BY 4.0"]
ABOUT += ["--contact=Given Surname <data@example.org>"]
LEFT, RIGHT = {"box": "0,0,100,100"}, {"box": "100,100,1000,100", "figure": 2}


@pytest.fixture
def export(tmp_path):
    """The records by `occurrenceID`, and the problems by scan."""

    def run(rows, *acts, model=MODEL):
        tables = [labels(*batch) for batch in (rows if isinstance(rows, tuple) else [rows])]
        output, listed = tmp_path / "out.csv", tmp_path / "out.to_check.csv"
        arguments = [decisions(*acts)], SavedModel.load(model), Publication(), [output]
        records = export_labels(tables, *arguments).set_index("occurrenceID")
        assert records.index.is_unique
        problems = pd.read_csv(listed)[["scan", "problem"]].to_numpy() if listed.exists() else []
        return records, dict(problems)

    return run


def command(*arguments):
    return main(["export", *map(str, arguments), f"--model={MODEL}"])


def terms(row):
    return {term.rpartition("/")[2]: cell for term, cell in row.data.items()}


def test_an_independent_reader_gets_the_whole_archive(tmp_path, caplog):
    record = {"identifier": "OBJ 1", "date": "1840-48", "url": "https://example.org/a.jpg"}
    record |= {"licence": "CC0", "credit": "=Gould", "artist": 'The "elder",\nwho drew it'}
    record |= {"master": "S:\\private\\a.tif", "note": "See /home/private/a.tif"}
    first = [label("/home/private/a.jpg", digest=digest_of("a.jpg"), **record)]
    files = [
        saved(labels(*first), tmp_path / "1.csv"),
        saved(labels(label("b")), tmp_path / "2.csv"),
    ]
    for by, name in (("A", "Pica pica"), ("B", "Aves")):
        files += ["--decisions", saved(decisions(act(by, name)), tmp_path / f"{by}.csv")]
    output = tmp_path / "out.zip"
    assert command(*files, *ABOUT, "--output", output) == 0
    assert "Records: 2, of which verified by a person: 1, disputed: 0" in caplog.text

    with DwCAReader(output) as archive:
        reviewed, unreviewed = archive.rows
        *history, image = map(terms, reviewed.extensions)
        dataset = archive.metadata.find("dataset")
    expected = {"occurrenceID": "OBJ 1", "catalogNumber": "OBJ 1", "eventDate": "1840/1848"}
    expected |= {"scientificName": "Pica pica", "family": "Corvidae", STATUS: VERIFIED}
    assert expected.items() <= terms(reviewed).items()
    assert json.loads(terms(reviewed)["dynamicProperties"])["artist"] == record["artist"]
    assert [terms(row)["basisOfRecord"] for row in (reviewed, unreviewed)] == [
        "MachineObservation"
    ] * 2
    assert unreviewed.id == f"sha256:{digest_of('b')}" and "machine" in terms(unreviewed)[STATUS]
    assert [row["scientificName"] for row in history] == ["Corvidae", "Pica pica", "Aves"]
    assert [row["identifiedBy"] for row in history[1:]] == ["A", "B"]
    assert (image["identifier"], image["license"]) == (record["url"], "CC0")
    assert image["creator"] == "'=Gould"
    assert dataset.findtext("title") == "Plates <of> birds & beasts"
    assert dataset.findtext("creator/individualName/surName") == "Surname"
    assert dataset.findtext("contact/electronicMailAddress") == "data@example.org"
    assert "/licenses/by/4.0" in dataset.find("intellectualRights/para/ulink").get("url")
    with zipfile.ZipFile(output) as files:
        assert not any(b"private" in files.read(name) for name in files.namelist())


def test_local_paths_are_told_from_other_text():
    local = ["/mnt/a b/c.tif", "C:/a.tif", r"at \\nas\scans", "~/a.tif", "../a", "file:///a.tif"]
    local += ["file:/srv/a.tif", "https://me:secret@example.org/a", "https://example.org /srv/a"]
    others = ["https://example.org/iip?FIF=/data/a.tif", "ark:/13960/t0", "male / female", "1840/8"]
    local += [r"%USERPROFILE%\a.tif", "$HOME/a.tif", r"<C:\a.tif>"]
    local += [f"http://{host}/a" for host in ("nas", "nas.local:80", "192.168.1.5", "10.0.0.1")]
    others += ["https://10.example.org/a", "http://172.32.0.1/a", "https://a.local.example.org"]
    others += ["12/03/1863", "Plates 1 /2", "$20/plate", "https://doi.org/10.5962/bhl.title.1"]
    local += ["/2019/scans/a.tif", "/2019 scans/1", "in /2019/a.tif", "//10.0.0.1/scans"]
    secrets = ["?token=a", "?w=1&API_key=a", "?X-Amz-Signature=a", ";jsessionid=a", "?sig=a"]
    local += [f"https://example.org/a.jpg{secret}" for secret in secrets]
    others += ["https://example.org/a?taxonKey=1&author=Gould&q=token", "Plates 1 /2/3"]
    assert list(filter(is_local, local + others)) == local


def test_no_description_is_invented(tmp_path, caplog, capsys):
    given = saved(labels(label()), tmp_path / "labels.csv"), "--output", tmp_path / "out.zip"
    assert command(*given) == 0 and "--publisher" in caplog.text
    with DwCAReader(given[-1]) as archive:
        assert archive.metadata is None and len(archive.rows) == 1
    for options, cause in (
        (ABOUT[:2], "also needs: `licence`, `contact`"),
        ([*ABOUT, "--licence=CC-BY-SA"], "not `CC-BY-SA`"),
        ([*ABOUT, "--contact=Someone"], "EMAIL"),
    ):
        assert command(*given, *options) == 1 and cause in capsys.readouterr().err


def test_decisions_follow_content_and_never_names(export, tmp_path):
    rows = [label("moved/x.jpg", digest=digest_of("a.jpg")), label("b.jpg", digest="new")]
    rows += [label(name, safe=None, digest=f"new {name}") for name in ("d.jpg", "e.jpg")]
    (tmp_path / "d.jpg").write_text("replaced")
    (tmp_path / "e.jpg").write_text("e.jpg")  # intact, so the labels are of another batch
    acts = [act("A", "Alca torda", f"{n}.jpg", file=f"{tmp_path}/{n}.jpg") for n in "abcde"]
    records, problems = export(rows, *acts)
    assert records["scientificName"].tolist() == ["Alca torda", "Corvidae"]
    assert problems == {
        "b.jpg": to_check.NAME_TAKEN,
        "c.jpg": to_check.NOT_LABELLED,
        "d.jpg": to_check.REPLACED,
        "e.jpg": to_check.NOT_LABELLED,
    }
    assert export(rows)[1] == {}  # the earlier list is gone


@pytest.mark.parametrize("what", ["wrong", "not an animal", "cannot be identified", "dropped"])
def test_a_rejection_keeps_a_figure_out(export, what):
    row = act("A", what, rejected="Corvidae" if what == "wrong" else None)
    records, problems = export([label(), label("b.jpg")], row)
    assert records.index.tolist() == [f"sha256:{digest_of('b.jpg')}"] and not problems


def test_a_conflict_is_not_verified(export):
    acts = [act("A", "Pica pica"), act("B", "Alca torda")]
    acts += [act("A", "Aves", "b.jpg"), act("B", "not an animal", "b.jpg")]
    records, problems = export([label(), label("b.jpg")], *acts)
    assert records[["scientificName", STATUS]].to_numpy().tolist() == [["Aves", "disputed"]]
    assert problems == dict.fromkeys(["a.jpg", "b.jpg"], to_check.CONFLICT)


def test_each_figure_keeps_its_identifier_through_new_labels(export):
    sheet = [label(identifier="S", **LEFT), label(identifier="S", **RIGHT)]
    acts = [
        act("A", "Alca torda", **RIGHT),
        act("A", "Laridae", box="20,20,60,60", redrawn_box="5,5,90,90"),
    ]
    unreviewed, reviewed = export(sheet)[0], export(sheet, *acts)[0]
    assert reviewed["scientificName"].tolist() == ["Corvidae", "Alca torda", "Laridae"]
    assert reviewed.index[:2].equals(unreviewed.index) and set(reviewed["catalogNumber"]) == {"S"}

    moved = [sheet[1] | {"box": "110,95,990,100", "figure": 1}, sheet[0] | {"figure": 2}]
    again = export(moved, *acts)[0]
    assert again["scientificName"].to_dict() == reviewed["scientificName"].to_dict()


def test_a_name_stands_only_on_a_box_that_its_author_saw(export):
    left, right = ({"redrawn_box": f"{x},0,90,100"} for x in (0, 110))
    named = [act("A", "redrawn", **left), act("A", "Pica pica")]
    moved = act("B", "redrawn", **right)
    for acts in ([*named, moved], [moved, act("A", "Pica pica")], [moved, old_act("A", "Aves")]):
        records, problems = export([label()], *acts)
        assert records.empty and problems == {"a.jpg": to_check.OTHER_BOX}

    for acts, box in (
        ([act("B", "redrawn", redrawn_box="5,0,90,100")], "5,0,90,100"),
        ([act("a", "redrawn", **right)], "110,0,90,100"),
        ([moved, act("C", "Pica pica", replaces=named[1:], **right)], "110,0,90,100"),
    ):
        records, problems = export([label()], *named, *acts)
        assert verified_boxes(records) == {"Pica pica": box} and not problems


def verified_boxes(records):
    verified = records[records[STATUS] == VERIFIED].set_index("scientificName")
    return verified["dynamicProperties"].map(lambda cell: json.loads(cell)["box"]).to_dict()


def test_labels_that_join_two_decided_figures_lose_neither(export):
    left, right = {"box": "0,0,120,100"}, {"box": "90,0,110,100"}
    acts = [act("A", "Alca torda", **right), act("A", "Pica pica", **left)]
    records, problems = export([label()], *acts)
    assert verified_boxes(records) == {"Pica pica": "0,0,200,100", "Alca torda": right["box"]}
    assert not problems
    records, _ = export([label()], *acts, act("A", "Corvus corax"), act("A", "Laridae", **right))
    assert verified_boxes(records) == {"Corvus corax": "0,0,200,100", "Laridae": right["box"]}
    records, problems = export([label()], *acts, act("A", "not an animal", **right))
    assert list(verified_boxes(records)) == ["Pica pica"]
    assert problems == {"a.jpg": to_check.NO_SUCH_FIGURE}


def test_identifiers_are_unique(export):
    rows = [label("a.jpg", identifier="S"), label("b.jpg", identifier="S")]
    rows += [label(f"book.pdf#page={page}", identifier="B") for page in (1, 2)]
    records, problems = export((rows, [label("copy.jpg", digest=digest_of("a.jpg"))]))
    assert len(records) == 4 and records.index[2:].tolist() == ["B", "B:page-2"]
    assert problems == dict.fromkeys(["a.jpg", "b.jpg"], to_check.SHARED_IDENTIFIER)


def test_a_box_that_a_spreadsheet_took_for_a_number_misplaces_no_decision(export):
    regrouped = {"box": "101,200,300,400"}
    named = act("A", "Alca torda", box="10,1200,300,400")
    with pytest.raises(ZiceError, match="`101,200,300,400`, which was `10,1200,300,400`"):
        export([label(**regrouped)], named)
    with pytest.raises(ZiceError, match="`box` is `101,200,300,400`, and must be like"):
        export([label(box="10,1200,300,400")], named | regrouped)


def test_format_1_needs_one_scan_of_one_figure(export, tmp_path):
    (tmp_path / "d.jpg").write_bytes(b"what was seen")
    first = [
        label(),
        label("b.jpg", **LEFT),
        label("b.jpg", **RIGHT),
        label("c.jpg"),
        label("d.jpg"),
    ]
    acts = [old_act("A", "Alca torda", f"{name}.jpg") for name in "abc"]
    acts.append(old_act("A", "Alca torda", "d.jpg", file=str(tmp_path / "d.jpg")))
    records, problems = export((first, [label("c.jpg", digest="other")]), *acts)
    assert (records[STATUS] == VERIFIED).tolist() == [True] + [False] * 5
    causes = to_check.NOT_ONE_FIGURE, to_check.NAME_OF_SEVERAL, to_check.NAME_TAKEN
    assert problems == dict(zip(["b.jpg", "c.jpg", "d.jpg"], causes, strict=True))


def test_labels_without_digests(export):
    rows = [label(name, digest="", box="", figure="") for name in ("a.jpg", "/home/private/b.jpg")]
    records, problems = export(rows, old_act("A", "Alca torda"), act("B", "Laridae"))
    assert records["scientificName"]["a.jpg"] == "Alca torda" and "private" not in records.to_csv()
    assert problems == {"a.jpg": to_check.OLD_LABELS}


def test_homonyms_and_unknown_names(export):
    above = ["Arthropoda > Insecta > Lepidoptera", "Mollusca > Bivalvia > Nuculanida", ""]
    acts = [
        act("A", "Saturnia", scan, rank="genus", lineage=lineage)
        for scan, lineage in zip("abc", above, strict=True)
    ]
    acts.append(act("A", "Pica pica", "d", name="Pica picca"))
    guess = {"phylum": "Mollusca", "class": "Bivalvia", "order": "", "family": "", "genus": ""}
    by_machine = label("e", safe_rank="genus", safe_taxon="Saturnia", **guess)
    records, problems = export([*map(label, "abcd"), by_machine], *acts, model=STARTER)
    assert records["family"].tolist() == ["Saturniidae", "Malletiidae", "Malletiidae"]
    assert problems == dict.fromkeys("cd", to_check.UNKNOWN_NAME)
