"""The shipped configs, from an empty folder, against loopback servers that misbehave."""

import json
import os
import shutil
import signal
import subprocess

import pandas as pd
import pytest
import yaml
from loopback.network import fake_clock
from loopback.server import Block, Server
from loopback.services import World
from workflows import (
    ROOT,
    lend_cache,
    planned_jobs,
    small_config,
    snakemake,
    snakemake_command,
    write_config,
)

from zice.config.live import NetworkSettings
from zice.config.loading import load_config
from zice.demo.collection import demo_lineages
from zice.errors import ZiceError
from zice.net.hosts import Host
from zice.stages.dataset import download
from zice.taxonomy.backbone import Backbone

ZICE = ROOT / "workflow/configs/zice.yaml"
DEAD, FLAKY = "/thumb/1/", "/thumb/2/"


def configured(folder, *layers):
    """Arguments that lay `layers` over the shipped config."""
    files = [folder / f"layer-{n}.yaml" for n in range(len(layers))]
    for file, layer in zip(files, layers, strict=True):
        file.write_text(yaml.safe_dump(layer))
    return ["--configfile", ZICE, *files, "--config", "contact=curator@example.org"]


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with Server() as server:
        folder = tmp_path_factory.mktemp("world")
        server.answer = World(folder, demo_lineages()[::3], server.url)
        yield server


@pytest.fixture(scope="module")
def finished(world, tmp_path_factory):
    """Only addresses and sizes (of the models, and of the waits) differ from the shipped config."""
    folder = tmp_path_factory.mktemp("zice")
    waits = {"http": {"timeout": 2, "backoff": 0}}
    arguments = configured(folder, world.answer.addresses(), small_config(folder), waits)
    world.fail(DEAD, "404")
    world.fail("/thumb/", "429", "503", "stall", "cut", "html", None, None, "disguised")
    for part in ("api.php", "observations", "/photos/", "/bhl/?", "/bhl/ocr"):
        world.fail(part, "503", "cut", "html")
    world.fail("backbone.zip", "html", "cut", "429")
    world.fail("pagename", "cut")
    snakemake(folder, "all", *arguments)
    return folder, arguments, list(world.log)


def test_zice_yaml_runs_from_nothing_to_its_results(world, finished):
    results, log = finished[0] / "results/zice", finished[2]
    assert not any(world.faults.values())
    plates = pd.read_parquet(results / "dataset/illustrations.parquet").set_index("shelf_mark")
    assert len(plates) == len(world.answer.plates)
    missing = plates["problem"][plates["digest"].isna()]
    assert missing.to_dict() == {"IZ00000001": "not downloaded: HTTP 404"}
    assert set(plates["licence"]) == {"Public domain"}
    assert set(plates["outcome"][plates["split"].notna()]) <= {"accepted", "higher"}
    assert "2023-08-28" in Backbone(results / "taxonomy/backbone.parquet").version

    photographs = pd.read_parquet(results / "dataset/photographs.parquet")
    assert set(photographs["licence"]) == {"CC BY"}
    matches = pd.read_parquet(results / "taxonomy/illustrations.parquet")
    wanted = set(matches["species"][matches["outcome"] == "accepted"])
    missing = (results / "listings/inaturalist-missing.txt").read_text().splitlines()
    assert missing and set(missing) == wanted - set(world.answer.photographs["name"])
    assert pd.read_parquet(results / "dataset/embeddings/text.parquet")["covered"].any()
    assert {"paper", "best"} <= set(pd.read_parquet(results / "metrics.parquet")["model"])
    assert "<html" in (results / "report.html").read_text("utf-8")
    assert not [request for request in log if "/2018/" in request.target]
    # A loopback address is none of the services that ask for the contact.
    assert not any("curator" in request.headers["User-Agent"] for request in log)


def test_a_finished_run_has_nothing_to_do_even_with_another_timeout(finished):
    folder, arguments, _ = finished
    assert planned_jobs(folder, "all", *arguments) == set()
    metrics = "results/zice/metrics.parquet"
    assert planned_jobs(folder, metrics, *arguments, "http={timeout: 99}") == set()


def test_a_refresh_reruns_its_source_and_not_those_before_it(finished):
    folder, arguments, _ = finished
    jobs = planned_jobs(folder, "all", *arguments, "refresh={inaturalist: '2020-01-01'}")
    assert {"inaturalist", "download-photographs"} <= jobs
    assert not {"commons", "backbone", "bhl", "download-illustrations"} & jobs


def test_killed_in_mid_download_it_fetches_nothing_twice(world, finished, tmp_path):
    target = "results/zice/dataset/illustrations.parquet"
    one_by_one = small_config(tmp_path) | {"cache": "cache", "http": {"connections": 1}}
    lend_cache(finished[0], tmp_path)
    arguments = [target, *configured(tmp_path, world.answer.addresses(), one_by_one), "--nolock"]
    world.log.clear()
    world.stalled.clear()
    world.fail(DEAD, "404", "404")
    world.fail("/thumb/", *[None] * 10, "stall")
    command = snakemake_command(tmp_path, *arguments, cores=1)
    with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL) as run:
        try:
            assert world.stalled.wait(120)
        finally:
            os.killpg(run.pid, signal.SIGKILL)
    snakemake(tmp_path, *arguments, "--rerun-incomplete")

    assert world.served_twice() == []
    for name in ("illustrations", "photographs", "classes", "splits"):
        again, first = (f / f"results/zice/dataset/{name}.parquet" for f in (tmp_path, finished[0]))
        pd.testing.assert_frame_equal(pd.read_parquet(again), pd.read_parquet(first))


def test_the_next_run_fetches_only_what_met_a_transient_failure(world, tmp_path):
    rows = [f"Corvus corax,{world.url}/thumb/{n}/plate.jpg\n" for n in range(3)]
    (tmp_path / "plates.csv").write_text("name,url\n" + "".join(rows))
    shutil.copy(world.answer.folder / "backbone.zip", tmp_path)
    config = {"illustrations": {"path": "plates.csv"}, "taxonomy": {"backbone": "backbone.zip"}}
    write_config(tmp_path, config | {"cache": "cache", "http": {"attempts": 1}})
    target = "results/collection/files/illustrations.parquet"
    world.fail(DEAD, "404")
    world.fail(FLAKY, "503")
    assert "2 of 3 images could not be fetched" in snakemake(tmp_path, target).stdout

    world.log.clear()
    snakemake(tmp_path, target)
    assert world.asked() == [f"{FLAKY}plate.jpg"]
    ledger = tmp_path / "results/collection/failures/download-illustrations.json"
    assert list(json.loads(ledger.read_text())["failures"]) == [f"{world.url}{DEAD}plate.jpg"]
    assert planned_jobs(tmp_path, target) == set()


def test_the_api_gives_the_outcomes_of_the_dump_and_serves_inaturalist_2018(
    world, finished, tmp_path
):
    other_way = {
        "cache": str(finished[0] / "cache"),
        "gbif": {"use": "api"},
        "inaturalist2018": {"use": True},
    }
    photographs = "results/zice/taxonomy/photographs.parquet"
    snakemake(tmp_path, photographs, *configured(tmp_path, world.answer.addresses(), other_way))

    api, dump = (
        pd.read_parquet(folder / "results/zice/taxonomy/illustrations.parquet")
        for folder in (tmp_path, finished[0])
    )
    pd.testing.assert_frame_equal(api, dump)
    assert set(pd.read_parquet(tmp_path / photographs)["outcome"]) == {"accepted"}
    catalogue = pd.read_parquet(tmp_path / "results/zice/catalogue/photographs.parquet")
    assert set(catalogue["source"]) == {"iNaturalist", "iNaturalist 2018"}


def test_zice_yaml_asks_for_a_contact():
    with pytest.raises(ZiceError, match="--config contact="):
        load_config(yaml.safe_load(ZICE.read_text()))


def test_plates_online_needs_nothing_on_disk():
    config = load_config(yaml.safe_load((ZICE.parent / "plates-online.yaml").read_text()))
    assert config.embeddings_off == ["text"]
    assert pd.read_csv(config.illustrations.path)["url"].str.startswith("https://").all()


@pytest.mark.parametrize("announced", [False, True])
def test_plates_online_is_paced_and_waits_a_block_out(world, tmp_path, monkeypatch, announced):
    config = load_config(yaml.safe_load((ZICE.parent / "plates-online.yaml").read_text()))
    urls, clock = pd.read_csv(config.illustrations.path)["url"], fake_clock(monkeypatch)
    (host,) = {Host.of(url, config.http) for url in urls}
    assert host.name == "raw.githubusercontent.com" and host.limit.per_minute <= 60
    http = config.http.model_copy(update={"limits": {"127.0.0.1": host.limit}})
    catalogue, files = tmp_path / "catalogue.parquet", tmp_path / "files.parquet"
    with Server(lambda *_: world.answer("/thumb/0/plate.jpg", {})) as server:
        server.block = Block(4, 1800, announced, clock=clock)
        local = urls[:12].str.replace(f"https://{host.name}", server.url)
        pd.DataFrame({"path": None, "url": local}, dtype="str").to_parquet(catalogue)
        download.run(catalogue, files, NetworkSettings(cache=tmp_path, http=http))
    assert pd.read_parquet(files)["path"].count() == 12
    assert clock.now >= 1800 and server.served_twice() == []


def test_a_photograph_added_to_a_local_inaturalist_2018_folder_is_seen(run_copy, tmp_path):
    run, local = run_copy, tmp_path / "2018"
    (local / "train_val2018").mkdir(parents=True)
    # With no categories, the stage lists nothing and asks no service.
    (local / "categories.json").write_text("[]")
    for name in ("train2018.json", "val2018.json"):
        (local / name).write_text('{"licenses": [], "annotations": [], "images": []}')
    setting = f"inaturalist2018={{use: true, path: '{local}'}}"
    arguments = ["inaturalist2018", "--config", setting]
    snakemake(run, *arguments)
    assert planned_jobs(run, *arguments) == set()
    (local / "train_val2018/new.jpg").write_bytes(b"a photograph")
    assert planned_jobs(run, *arguments) == {"inaturalist2018"}
