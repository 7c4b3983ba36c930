"""Shards and resources, and the Slurm profile on a real single-node Slurm."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import chdir

import pandas as pd
import pytest
from PIL import Image
from test_faults import assert_same
from workflows import ROOT, change_config, snakemake

from zice.cli.main import main


@pytest.fixture
def slurm():
    """The environment in which clients find it."""
    if os.geteuid() or not all(map(shutil.which, ["slurmctld", "slurmd", "sbatch", "munged"])):
        pytest.skip("needs root, and slurmctld, slurmd, slurm-client and munge")
    # Not pytest's folder, whose path is too long for a socket.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        daemons = subprocess.Popen(
            [ROOT / "tests/cluster/slurm.sh", folder], start_new_session=True
        )
        environment = os.environ | {"PATH": f"{folder}/bin:{os.environ['PATH']}"}
        try:
            for _ in range(60):
                time.sleep(0.5)
                nodes = subprocess.run(f"{folder}/bin/sinfo", shell=True, capture_output=True)
                if b"idle" in nodes.stdout:
                    break
            yield environment
        finally:
            os.killpg(daemons.pid, signal.SIGTERM)
            daemons.wait()


def test_slurm_gives_the_local_results(slurm, run_copy, finished_run):
    # The rest stays: inspecting the plates and reading the books again would show nothing new.
    results = run_copy / "results/museum"
    for name in ("encoders", "study", "dataset", "runs", "scores"):
        shutil.rmtree(results / name)
    for name in ("files/verification.parquet", "images/verification/images.parquet"):
        (results / name).unlink()
    for kind in ("illustrations", "photographs", "verification"):
        (results / f"taxonomy/{kind}.parquet").unlink()
    shutil.rmtree(run_copy / "cache/features")
    change_config(run_copy, shards=2)
    quick = ["--slurm-init-seconds-before-status-checks=1", "--seconds-between-status-checks=1"]
    quick.append("--slurm-status-command=squeue")  # this Slurm keeps no accounts
    profile = f"--profile={ROOT}/workflow/profiles/slurm"
    output = snakemake(
        run_copy, "results/museum/scores/best/metrics.parquet", profile, *quick, env=slurm, cores=8
    ).stdout
    assert_same(
        run_copy, finished_run, "study/illustrations.parquet", "scores/best/metrics.parquet"
    )
    assert {"download", "weights"} <= set(re.findall(r"localrule (\w+)", output))
    queue = subprocess.run(
        ["squeue", "--states=all", "--noheader", "--format=%T %k"],
        env=slurm,
        capture_output=True,
        text=True,
    ).stdout
    assert {line.split()[0] for line in queue.splitlines()} == {"COMPLETED"}
    assert queue.count("rule_features_shard") == 4 and queue.count("match") == 1


def test_shards_read_each_scan_once_and_give_the_labels_of_one_job(run_copy, tmp_path):
    scans, results = run_copy / "data/scans", run_copy / "results/museum"
    pages = [Image.open(scans / f"scan{number}.png") for number in range(3)]
    pages[0].save(scans / "book.pdf", save_all=True, append_images=pages[1:])
    shutil.copy(scans / "scan0.png", scans / "copy.png")
    (scans / "empty.jpg").touch()
    (run_copy / "data/list.csv").write_text("file,name,shelf\nscans/scan1.png,Pica pica,A 1\n")
    shutil.rmtree(run_copy / "cache/scans")
    change_config(run_copy, labelling={"scans": ["scans", "list.csv"], "shards": 2})
    output = snakemake(run_copy, "label", "--notemp").stdout
    assert set(re.findall(r"rule (\w+):", output)) == {"list_scans", "label_shard", "label"}
    assert "mem_mb=3001" in output  # it grows with the scans

    shares = [pd.read_parquet(results / f"shards/scans-{n}.parquet")["file"] for n in range(2)]
    labels = pd.read_csv(results / "labels/labels.csv")
    assert sorted(pd.concat(shares)) == sorted(set(labels["file"])) and all(map(len, shares))
    assert sorted(share.str.contains("book.pdf").sum() for share in shares) == [0, 3]
    encoded = pd.concat(map(pd.read_parquet, run_copy.glob("cache/scans/*/part-*")))["key"]
    assert sorted(encoded) == sorted(set(labels["digest"][labels["problem"].isna()]))
    last = max(part.stat().st_mtime for part in run_copy.glob("cache/scans/*/part-*"))
    assert last <= max(file.stat().st_mtime for file in results.glob("shards/scans-*"))

    alone = ["data/scans", "data/list.csv", "--model", results / "model", "--reliability", "0.7"]
    with chdir(run_copy):
        assert main(["label", *map(str, alone), "--output", str(tmp_path / "alone.csv")]) == 0
    pd.testing.assert_frame_equal(labels, pd.read_csv(tmp_path / "alone.csv"), atol=1e-5)


def test_only_encoding_asks_for_a_gpu(run_copy):
    change_config(run_copy, gpu=True)
    plan = snakemake(run_copy, "all", "--forceall", "--dry-run").stdout
    asking = {re.search(r"rule (\w+):", job)[1] for job in plan.split("\n[") if "gpu=1" in job}
    assert asking == {"features", "old_names", "label"}
    assert all("mem_mb=12000" in job for job in plan.split("\n[") if "gpu=1" in job)

    change_config(run_copy, shards=2, labelling={"shards": 2})
    plan = snakemake(run_copy, "all", "--forceall", "--dry-run").stdout
    asking = {re.search(r"rule (\w+):", job)[1] for job in plan.split("\n[") if "gpu=1" in job}
    assert asking == {"features_shard", "old_names", "label_shard"}


def test_the_profiles_example_asks_for_gres_in_a_gpu_partition(run_copy):
    text = (ROOT / "workflow/profiles/slurm/config.yaml").read_text()
    example = re.search(r"^# set-resources:\n(#  .*\n)+", text, re.MULTILINE)[0]
    (run_copy / "site").mkdir()
    (run_copy / "site/config.yaml").write_text(re.sub("(?m)^# ", "", example))
    change_config(run_copy, gpu=True)
    plan = snakemake(run_copy, "label", "--force", "--dry-run", f"--profile={run_copy}/site").stdout
    resources = set(re.search("(?s)rule label:.*?resources: ([^\n]*)", plan)[1].split(", "))
    assert {"gres=gpu:1", "gpu=0", "slurm_partition=gpu", "mem_mb=16000"} <= resources
