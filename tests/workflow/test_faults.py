"""Whatever interrupts a run, the next one ends with the right result."""

import os
import random
import shutil
import signal
import subprocess
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from PIL import Image
from workflows import (
    lend_cache,
    newly_embedded,
    planned_jobs,
    snakemake,
    snakemake_command,
    write_config,
)

from zice.dataset.lost_downloads import lost_downloads
from zice.storage.cache import file_digests

FEATURES = "results/museum/dataset/features/inception/illustrations"


def assert_same(folder, other, *tables):
    for table in tables:
        read = pd.read_csv if table.endswith(".csv") else pd.read_parquet
        pd.testing.assert_frame_equal(
            *(read(root / "results/museum" / table) for root in (folder, other))
        )


def start_afresh(folder):
    for name in ("results", "cache", ".snakemake"):
        shutil.rmtree(folder / name)


def test_killed_once_in_every_stage(run_copy, finished_run):
    start_afresh(run_copy)
    lend_cache(finished_run, run_copy)
    logs, chance, killed = run_copy / "results/museum/logs", random.Random(0), set()
    while True:
        run = subprocess.Popen(
            snakemake_command(run_copy, "all", "--quiet=all"), start_new_session=True
        )
        started = set()
        while run.poll() is None and not started:
            time.sleep(0.02)
            started = {log.stem.split("-")[0] for log in logs.glob("*.log")} - killed
        if not started:
            break
        killed |= started
        time.sleep(chance.uniform(0, 0.8))
        os.killpg(run.pid, signal.SIGKILL)
        run.wait()
    assert (
        run.returncode == 0 and {"inspect_images", "features", "train", "model", "report"} <= killed
    )
    assert_same(
        run_copy,
        finished_run,
        "dataset/illustrations.parquet",
        "metrics.parquet",
        "labels/labels.csv",
    )
    assert planned_jobs(run_copy, "all") == set()


def test_a_full_disk_is_named_and_finished_work_is_kept(run_copy, finished_run):
    features = run_copy / "cache/features"
    # The features of 64 plates are done, and there is no room for those of the rest.
    used = set(pd.read_parquet(run_copy / f"{FEATURES}.parquet")["digest"])
    parts = {part: pd.read_parquet(part) for part in features.rglob("part-*")}
    parts = {part: table[table["key"].str[:64].isin(used)] for part, table in parts.items()}
    part = max(parts, key=lambda part: len(parts[part]))
    done = pd.concat(parts.values())[:64].to_parquet()
    # Not one page is to spare, or a slow run's first save, of a single plate, would fit.
    if os.system(f"mount -t tmpfs -o size={len(done)} tmpfs {features} 2>/dev/null"):
        pytest.skip("needs the right to mount a small file system")
    try:
        part.parent.mkdir()
        part.write_bytes(done)
        output = snakemake(run_copy, f"{FEATURES}.npy", "--force", check=False).stdout
        assert "No space left on device" in "\n".join(output.splitlines()[-3:])
        subprocess.run(["mount", "-o", "remount,size=64m", features], check=True)
        snakemake(run_copy, f"{FEATURES}.npy")
    finally:
        subprocess.run(["umount", features], check=True)
    assert newly_embedded(run_copy) == len(used) - 64
    assert (run_copy / f"{FEATURES}.npy").read_bytes() == (
        finished_run / f"{FEATURES}.npy"
    ).read_bytes()


def test_two_runs_on_one_damaged_cache(run_copy, finished_run, tmp_path):
    for file in (run_copy / "cache").rglob("*.parquet"):
        file.write_bytes(file.read_bytes()[:-9])
    lend_cache(finished_run, run_copy)
    shutil.rmtree(run_copy / "results")
    other = shutil.copytree(run_copy, tmp_path / "other", ignore=shutil.ignore_patterns("cache"))
    (other / "cache").symlink_to(run_copy / "cache")
    runs = [
        subprocess.Popen(snakemake_command(folder, f"{FEATURES}.npy", cores=1))
        for folder in (run_copy, other)
    ]
    assert [run.wait() for run in runs] == [0, 0]
    for folder in (run_copy, other):
        assert (folder / f"{FEATURES}.npy").read_bytes() == (
            finished_run / f"{FEATURES}.npy"
        ).read_bytes()


def test_a_damaged_or_deleted_download_is_lost_but_no_file_of_the_users(tmp_path):
    (tmp_path / "downloads/00").mkdir(parents=True)
    names = [f"00/{digit * 30}" for digit in "123"] + ["own.jpg"]
    _, damaged, deleted, own = paths = [tmp_path / "downloads" / name for name in names]
    for path in paths:
        path.write_text("image")
    table = tmp_path / "files.parquet"
    listed = {"path": map(str, paths), "digest": file_digests(paths, tmp_path)}
    pd.DataFrame(listed).to_parquet(table)
    own.write_text("edited by its owner")
    damaged.write_text("damaged")
    deleted.unlink()
    assert lost_downloads([table], tmp_path) == [damaged, deleted]


def test_a_damaged_download_is_fetched_again(tmp_path):
    Image.radial_gradient("L").save(tmp_path / "plate.png")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/plate.png"
        (tmp_path / "plates.csv").write_text(f"name,url\nCorvus corax,{url}\n")
        inputs = {"illustrations": {"path": "plates.csv"}, "gbif": {"use": "dump"}}
        write_config(tmp_path, inputs | {"cache": "."})
        target = "results/collection/files/illustrations.parquet"
        snakemake(tmp_path, target)
        fetched = tmp_path / pd.read_parquet(tmp_path / target)["path"].item()
        fetched.write_text("damaged")
        snakemake(tmp_path, target)
        server.shutdown()
    assert fetched.read_bytes() == (tmp_path / "plate.png").read_bytes()
