"""ZICE removes or overwrites only what it made."""

import os
import shutil
import zipfile

import pandas as pd
import pytest
from filelock import FileLock
from PIL import Image
from workflows import ROOT, snakemake, write_config

from zice.cli.main import main
from zice.demo.collection import demo_lineages, write_backbone
from zice.storage.artifacts import save_table
from zice.storage.cache import cached
from zice.storage.ownership import remove

STORED = ROOT / "tests/formats/1"
MINE = b"scan,name\nscan.jpg,Alcidae\n"


def contents(folder):
    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in folder.rglob("*")
        if file.is_file()
    }


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """Each command with `--output`, in a folder with its inputs."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(STORED / "scan.jpg", tmp_path)
    (tmp_path / "names.txt").write_text("Corvus corax\n")
    write_backbone(tmp_path / "backbone.zip", demo_lineages()[:3])
    model = f"--model={STORED}/model"
    return {
        "label": ["label", "scan.jpg", model],
        "export": ["export", str(STORED / "labels.csv"), model],
        "match": ["match", "names.txt", "--backbone=backbone.zip"],
    }


@pytest.mark.parametrize("name", ["label", "export", "match"])
def test_a_command_replaces_only_its_own_unedited_output(commands, name, tmp_path, capsys):
    command, output = [*commands[name], "--output=out.csv"], tmp_path / "out.csv"
    output.write_bytes(MINE)
    assert main(command) == 1 and output.read_bytes() == MINE
    assert f"not an output of `zice {name}`" in capsys.readouterr().err

    output.unlink()
    assert [main(command), main(command)] == [0, 0]
    other = commands["match" if name == "export" else "export"]
    assert main([*other, "--output=out.csv"]) == 1

    annotated = output.read_bytes() + b"ask Anna about this one\r\n"
    output.write_bytes(annotated)
    assert main(command) == 1 and output.read_bytes() == annotated
    assert "has been edited" in capsys.readouterr().err


def test_an_export_does_not_replace_another_archive(commands, tmp_path):
    assert main([*commands["export"], "--output=backbone.zip"]) == 1
    assert zipfile.ZipFile(tmp_path / "backbone.zip").namelist() == ["Taxon.tsv"]


def test_a_review_folder_keeps_what_the_curator_put_there(commands, tmp_path):
    command, review = [*commands["label"], "--output=out.csv", "--review=page"], tmp_path / "page"
    assert main(command) == 0
    made = contents(review)
    added = {"decisions.csv": MINE, "images/mine.jpg": b"photo"}
    for name, content in (added | {"review.css": b"body {}"}).items():
        (review / name).write_bytes(content)
    assert main(command) == 0
    assert contents(review) == made | added
    assert contents(tmp_path / "page.kept-1") == {"review.css": b"body {}"}


def test_another_folder_with_a_review_script_is_refused(commands, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/review.js").write_bytes(MINE)
    assert main([*commands["label"], "--output=out.csv", "--review=site"]) == 1
    assert contents(tmp_path / "site") == {"review.js": MINE}


def test_label_fails_where_no_file_could_be_read(commands, tmp_path, capsys):
    command = [*commands["label"], "--output=out.csv"]
    (tmp_path / "scan.jpg").write_bytes(b"no picture")
    assert main(command) == 1 and "No file could be read. scan.jpg" in capsys.readouterr().err
    assert pd.read_csv("out.csv")["problem"].notna().tolist() == [True]
    Image.new("RGB", (300, 300), "white").save("scan.jpg")
    assert main(command) == 0
    labels = (tmp_path / "out.csv").read_bytes()
    (tmp_path / "scan.jpg").write_bytes(b"no picture")
    assert main(command) == 1 and (tmp_path / "out.csv").read_bytes() == labels


def test_a_strange_file_in_the_cache_folder_stays(tmp_path):
    (tmp_path / "part-0.parquet").write_bytes(MINE)
    assert cached(tmp_path, ["a"], lambda _: [b"1"]) == {"a": b"1"}
    assert (tmp_path / "part-0.parquet").read_bytes() == MINE


def test_all_of_a_model_has_one_mode(model):
    assert len({file.stat().st_mode for file in model.rglob("*") if file.is_file()}) == 1


def test_a_rerun_a_failure_and_deleting_all_output_keep_the_users_files(run_copy):
    results = run_copy / "results/museum"
    added = ["labels/review/decisions.csv", "report/a.csv", "model/encoder/a.txt", "runs/best/a"]
    edited = ["labels/labels.csv", "mislabelled.csv", "dataset/datasheet.md"]
    for name in (*added, *edited):
        (results / name).write_bytes(MINE)

    scans = run_copy / "data/scans"
    shutil.copy(scans / "scan0.png", scans / "new.png")
    snakemake(run_copy, "label")
    assert "new.png" in (results / "labels/review/data.js").read_text()
    assert (results / "labels/labels.kept-1.csv").read_bytes() == MINE

    for scan in scans.iterdir():
        scan.write_bytes(b"")
    assert "No file could be read" in snakemake(run_copy, "label", check=False).stdout

    snakemake(run_copy, "all", "mislabels", "--delete-all-output")
    left = {
        name: content
        for name, content in contents(results).items()
        if not name.startswith(("logs", "timings", "failures")) and "/." not in f"/{name}"
    }
    kept = [name.replace(".", ".kept-1.") for name in edited]
    assert left == dict.fromkeys([*added, *kept], MINE)
    # The folder is still there, and must not pass for a finished model.
    assert "rule model:" in snakemake(run_copy, "model", "--dry-run").stdout


def test_a_folder_without_a_record_loses_nothing(tmp_path):
    folder = tmp_path / "report"
    folder.mkdir()
    for time, name in enumerate(["table.csv", ".snakemake_timestamp", "mine.csv"]):
        (folder / name).write_text(name)
        os.utime(folder / name, (time, time))
    remove(folder, "report")
    assert (folder / "mine.csv").exists()
    assert contents(tmp_path / "report.kept-1") == {"table.csv": b"table.csv"}


def test_a_dry_run_removes_nothing_with_the_cache_among_the_plates(tmp_path):
    plate = tmp_path / "downloads_2024/plate.jpg"
    fetched = tmp_path / "downloads/ab" / ("c" * 30)
    lock = tmp_path / ".snakemake/locks/0.output.lock"
    table = tmp_path / "results/collection/images/illustrations/images.parquet"
    for file in (plate, fetched, lock, table):
        file.parent.mkdir(parents=True)
        file.write_text("replaced")
    paths = [str(file.relative_to(tmp_path)) for file in (plate, fetched)]
    pd.DataFrame({"path": paths, "digest": "as it was"}).to_parquet(table)
    inputs = {"illustrations": {"path": "downloads_2024"}, "gbif": {"use": "dump"}}
    write_config(tmp_path, inputs | {"cache": "."})
    plan = snakemake(tmp_path, table.relative_to(tmp_path), "--dry-run").stdout
    assert all(file.exists() for file in (plate, fetched, lock, table))
    assert "rule download:" in plan


def test_a_lost_photograph_of_inaturalist_2018_is_extracted_again(tmp_path):
    results = tmp_path / "results/collection"
    lost = pd.DataFrame({"path": [f"downloads/ab/{'c' * 30}"], "digest": "as it was"})
    for name in ("listings/inaturalist2018", "catalogue/photographs", "files/photographs"):
        save_table(lost, results / f"{name}.parquet")
    (tmp_path / "plates").mkdir()
    inputs = {"illustrations": {"path": "plates"}, "gbif": {"use": "dump"}}
    write_config(tmp_path, inputs | {"cache": ".", "inaturalist2018": {"use": True}})
    plan = snakemake(tmp_path, "results/collection/files/photographs.parquet", "--dry-run").stdout
    assert "Missing output files: results/collection/listings/inaturalist2018.parquet" in plan


def test_the_demo_does_not_replace_real_results(run_copy):
    write_config(run_copy, {"name": "museum", "cache": "cache"})
    before = contents(run_copy / "results")
    done = snakemake(run_copy, "catalogues", check=False)
    assert done.returncode and "results/museum holds results from real data" in done.stdout
    assert contents(run_copy / "results") == before


def test_a_second_run_on_the_same_results_is_refused(run_copy):
    before = contents(run_copy / "results/museum/dataset")
    with FileLock(run_copy / "results/museum/.lock"):
        done = snakemake(run_copy, "hierarchy", "--force", check=False)
    assert done.returncode and "Another run is writing to results/museum" in done.stdout
    assert contents(run_copy / "results/museum/dataset") == before
