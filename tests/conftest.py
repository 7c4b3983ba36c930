import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings
from workflows import snakemake, write_collection

ROOT = Path(__file__).parent.parent
# The longest files go first, so that the workers end together. While one of them waits for
# `finished_run`, the others have files that do not need it.
FIRST = ("test_attribute_sets.py", "test_faults.py", "test_live_workflow.py")

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    """Start the server of `warm_start/`, which all workers share."""
    if hasattr(config, "workerinput"):
        return
    folder, code = tempfile.TemporaryDirectory(), ROOT / "tests/warm_start"
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{folder.name}/socket")
        listener.listen()
        one_thread = os.environ | {"JE_ARROW_MALLOC_CONF": "background_thread:false"}  # to fork
        command = [sys.executable, code / "server.py"]
        server = subprocess.Popen(command, stdin=listener, env=one_thread)
    for cleanup in (folder.cleanup, server.wait, server.kill):
        config.add_cleanup(cleanup)
    path = filter(None, [str(code), os.environ.get("PYTHONPATH")])
    os.environ.update(WARM_START=address, PYTHONPATH=os.pathsep.join(path))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (item.path.name not in FIRST, item.path.parent.name != "workflow"))
    for item in items:
        if "shared_data" in item.fixturenames:
            item.add_marker("real_data")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With ZICE_FAIL_ON_SKIP set, as it is in CI, a skipped test or module is a failure."""
    report = yield
    if report.skipped and os.environ.get("ZICE_FAIL_ON_SKIP") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"{report.longrepr[-1]} (a failure, since ZICE_FAIL_ON_SKIP is set)"
    return report


pytest_make_collect_report = pytest_runtest_makereport


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real data beside the checkout."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory):
    """A folder in which the whole workflow has run. All workers share it: do not change it."""
    shared = tmp_path_factory.getbasetemp()
    folder = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "finished"
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "results/museum/labels/darwin_core.zip").exists():
            snakemake(write_collection(folder), "all")
    return folder


@pytest.fixture
def run_copy(finished_run, tmp_path):
    """A copy of `finished_run` to change."""
    return shutil.copytree(finished_run, tmp_path / "run")


@pytest.fixture(scope="session")
def model(finished_run):
    return finished_run / "results/museum/model"


@pytest.fixture(scope="module")
def chromium():
    """Not for the whole session, since Playwright keeps an event loop running in this thread."""
    from playwright.sync_api import sync_playwright

    if not (executable := shutil.which("chromium")):
        pytest.skip("needs `chromium` on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-gpu"])


@pytest.fixture
def page(chromium):
    """A page in headless Chromium; the test fails on any error in its console."""
    errors = []
    with chromium.new_page() as opened:
        opened.on("pageerror", errors.append)
        opened.on("console", lambda message: message.type == "error" and errors.append(message))
        opened.on(
            "request", lambda request: request.url.startswith("http") and errors.append(request)
        )
        yield opened
    assert not errors


@pytest.fixture
def no_gpu(monkeypatch):
    """For a test of what only a CPU does."""
    monkeypatch.setattr("zice.hardware.has_gpu", lambda: False)


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    """Keeps the command line away from the cache of whoever runs the tests."""
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "user-cache")
