"""ZICE as users install it: outside the checkout."""

import os
import subprocess
import sys
import sysconfig
import venv

import pandas as pd
import pytest
from workflows import ROOT


def run(*command, cwd=None):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": ""},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_commands_work_in_an_empty_folder(origin, finished_run, model, tmp_path):
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    elif not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    package = next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}")
    # A new environment, which borrows the libraries but not ZICE itself.
    venv.create(tmp_path / "env", symlinks=True)
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(tmp_path / "env/bin/python", "-m", "pip", "install", *options, package)
    assert run(tmp_path / "env/bin/python", "-c", "import zice; print(zice.__file__)").startswith(
        str(packages)
    )

    (folder := tmp_path / "empty").mkdir()
    zice = tmp_path / "env/bin/zice"
    assert "rule report" in run(
        zice, "run", "--dry-run", "--configfile", "workflow/configs/plates-online.yaml", cwd=folder
    )
    (folder / "config.yaml").write_text(run(zice, "config").replace("cache: null", "cache: cache"))
    run(zice, "run", "backbone", cwd=folder)
    assert (folder / "results/demo/taxonomy/backbone.parquet").exists()
    run(
        zice,
        "label",
        finished_run / "data/scans",
        "--model",
        model,
        "--output",
        "labels.csv",
        cwd=folder,
    )
    expected = pd.read_csv(finished_run / "results/museum/labels/labels.csv")
    assert pd.read_csv(folder / "labels.csv")["species"].tolist() == expected["species"].tolist()
