"""`zice run` as it is typed, on stages that take a moment."""

import os
import pty
import re
import signal
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Event, Thread

import pytest
from workflows import ROOT, write_config

from zice.cli.main import main

ZICE = [sys.executable, "-c", "import sys; from zice.cli.main import main; sys.exit(main())", "run"]
LISTING = "results/collection/catalogue/illustrations.parquet"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "plates.csv").write_text("file,name\na.jpg,Corvus corax\n")
    (tmp_path / "backbone.zip").write_text("This is no archive.")
    config = {"illustrations": {"path": "plates.csv"}, "taxonomy": {"backbone": "backbone.zip"}}
    write_config(tmp_path, config | {"cache": "cache"})
    return tmp_path


def run(folder, *arguments):
    done = subprocess.run([*ZICE, *arguments], cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


def test_help_is_short_and_lists_real_targets(capsys):
    assert main(["run", "model", "--help"]) == 0
    text = capsys.readouterr().out
    targets = re.findall(r"^  (\w+)  ", text, re.MULTILINE)
    rules = "".join(
        file.read_text() for file in [ROOT / "Snakefile", *ROOT.glob("workflow/*/*.smk")]
    )
    assert len(text.splitlines()) < 40 and {"model", "all"} < set(targets)
    assert all(f"rule {target}:" in rules for target in targets)


def test_a_run_is_brief_and_its_full_account_is_in_the_log(folder):
    status, output, said = run(folder, LISTING)
    assert (status, output) == (0, "") and (folder / LISTING).exists()
    assert "rule" not in said and said.endswith("Results are in results/collection/\n")
    log = re.search(r"Running 1 step. The full account is in (\S+)", said)[1]
    assert "rule catalogue:" in (folder / log).read_text()
    status, _, said = run(folder, LISTING)
    assert status == 0 and said.endswith("is up to date.\n\nResults are in results/collection/\n")
    assert "rule catalogue:" in run(folder, LISTING, "--force", "--verbose")[2]


def test_a_failure_ends_with_its_cause_said_once(folder):
    status, _, said = run(folder, "backbone")
    assert status == 1 and "results/collection/logs/backbone.log" in said
    assert re.match("Stage backbone stopped: .*backbone.zip", said.splitlines()[-1])
    assert said.count("stopped") == 1 and "Traceback" not in said and "Exception" not in said


def test_a_model_needs_one_encoder_and_none_of_the_study(folder):
    status, plan, _ = run(folder, "model", "--dry-run")
    jobs = set(re.findall(r"log: \S*/logs/(\S+)\.log", plan))
    assert status == 0 and "model" in jobs and not (folder / "results").exists()
    assert {job for job in jobs if job.startswith("weights")} == {"weights-image_text"}
    assert not any(job.startswith(("train", "evaluate", "names", "report")) for job in jobs)


def test_a_graph_is_printed_alone_and_a_mistyped_option_briefly(folder):
    status, graph, _ = run(folder, "backbone", "--dag")
    assert status == 0 and graph.startswith("digraph") and graph.rstrip().endswith("}")
    assert run(folder, "--corez") == (
        2,
        "",
        "zice run: unrecognized arguments: --corez\nSee `zice run --help`.\n",
    )


@pytest.fixture
def stalling_server():
    """Sends the start of a file of 50 MB, and then nothing."""
    ended = Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", "50000000")
            self.end_headers()
            self.wfile.write(b"PK\x03\x04" + bytes(100_000))
            ended.wait()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        ended.set()
        server.shutdown()


def test_a_terminal_shows_a_stage_s_progress_and_ctrl_c_stops_it(folder, stalling_server):
    config = {"illustrations": {"path": "plates.csv"}, "cache": "cache", "http": {"attempts": 1}}
    write_config(folder, config | {"gbif": {"use": "dump", "dumps": stalling_server}})
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [*ZICE, "backbone"],
        cwd=folder,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "100", "WARM_START": ""},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as reading:
        while b"Fetching backbone.zip: 0 of 50 MB" not in shown:
            shown += reading.read(4096)
        os.killpg(process.pid, signal.SIGINT)
        while not shown.endswith(b"goes on from here.\r\n"):
            shown += reading.read(4096)
        assert process.wait() == 130
    assert b"0 of 1 steps done" in shown and b"Traceback" not in shown and b"failed" not in shown
    assert not list(folder.glob(".snakemake/progress-*"))
