"""The Slurm profile, on a real single-node Slurm."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import time

import pytest
from test_faults import assert_same
from workflows import ROOT, change_config, snakemake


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
    # The rest of the cache stays: inspecting the plates again would show nothing about Slurm.
    for name in ("results", ".snakemake", "cache/features"):
        shutil.rmtree(run_copy / name)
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


def test_only_encoding_asks_for_a_gpu(run_copy):
    change_config(run_copy, gpu=True)
    plan = snakemake(run_copy, "all", "--forceall", "--dry-run").stdout
    asking = {re.search(r"rule (\w+):", job)[1] for job in plan.split("\n[") if "gpu=1" in job}
    assert asking == {"features", "old_names", "label"}
    assert all("mem_mb=12000" in job for job in plan.split("\n[") if "gpu=1" in job)


def test_the_profiles_example_asks_for_gres_in_a_gpu_partition(run_copy):
    text = (ROOT / "workflow/profiles/slurm/config.yaml").read_text()
    example = re.search(r"^# set-resources:\n(#  .*\n)+", text, re.MULTILINE)[0]
    (run_copy / "site").mkdir()
    (run_copy / "site/config.yaml").write_text(re.sub("(?m)^# ", "", example))
    change_config(run_copy, gpu=True)
    plan = snakemake(run_copy, "label", "--force", "--dry-run", f"--profile={run_copy}/site").stdout
    resources = set(re.search("resources: (.*)", plan)[1].split(", "))
    assert {"gres=gpu:1", "gpu=0", "slurm_partition=gpu", "mem_mb=16000"} <= resources
