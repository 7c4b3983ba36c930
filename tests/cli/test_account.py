"""What `zice run` says while it runs and when it ends."""

import json
import subprocess
import sys
from pathlib import Path
from threading import Event

import pytest

from zice.cli.closing import result_lines
from zice.cli.display import Display
from zice.cli.steps import Step, Steps
from zice.progress import FOLDER_VARIABLE, Progress


@pytest.fixture
def clock(monkeypatch):
    now = [0]
    for module in ("zice.progress", "zice.cli.steps"):
        monkeypatch.setattr(f"{module}.monotonic", lambda: now[0])
    return now


def planned(folder, rules, cores):
    steps = Steps(folder, cores)
    steps.plan(
        {
            n: Step(
                rule=rule,
                title=rule.title(),
                log=Path(f"{rule}-{n}.log"),
                timing=folder / f"{rule}.tsv",
                threads=1,
                limit=10,
            )
            for n, rule in enumerate(rules)
        }
    )
    return steps


def test_time_left_follows_like_steps_and_the_cores(clock, tmp_path):
    steps = planned(tmp_path, ["train"] * 9, cores=2)
    steps.start(0)
    assert steps.lines() == ["0 of 9 steps done in 1 s", "  Train: 1 s"]
    clock[0] += 120
    steps.finish(0)
    assert steps.lines() == ["1 of 9 steps done in 2 min, roughly 8 min left"]


def test_a_stage_s_own_count_overrules_its_last_run(clock, tmp_path, monkeypatch):
    (tmp_path / "encode.tsv").write_text("s\th:m:s\n30.0\t0:00:30\n")
    steps = planned(tmp_path, ["encode"], cores=2)
    steps.start(0)
    assert steps.lines()[0].endswith("roughly 30 s left")
    clock[0] += 40
    assert steps.lines()[0] == "0 of 1 steps done in 40 s"
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "encode-0"))
    with Progress("Encoding", 100, "images") as shown:
        clock[0] += 60
        shown.advance(10)
        assert steps.lines() == [
            "0 of 1 steps done in 2 min, roughly 9 min left",
            "  Encode: 2 min",
            "    Encoding: 10 of 100 images, about 9 min left",
        ]


def test_a_cluster_s_many_jobs_take_few_lines_and_a_retried_step_is_no_failure(clock, tmp_path):
    steps = planned(tmp_path, ["train"] * 50, cores=None)
    for number in range(50):
        steps.start(number)
    steps.finish(0)
    assert steps.fail(1) and not steps.fail(1)
    assert steps.lines()[0].endswith("and 1 failed") and steps.lines()[5:] == ["  and 44 more"]
    steps.start(1)
    assert steps.lines()[0] == "1 of 50 steps done in 1 s"


def test_a_job_s_warnings_pass_through_as_they_are(capfd):
    warning = "[bold]a.jpg[/] :owl: could not be read" + " at all" * 30
    with Display(list, Event()):
        subprocess.run([sys.executable, "-c", f"import sys; sys.exit({warning!r})"])
    assert capfd.readouterr().err == warning + "\n"


def test_the_ending_tells_of_this_run_s_results_only(tmp_path):
    for folder in ("model", "old_names"):
        (tmp_path / folder).mkdir()
    (tmp_path / "model/model.json").write_text(json.dumps({"summary": ["It is good."]}))
    (tmp_path / "old_names/summary.txt").write_text("Of 9 plates, 8 are used.\n")
    for name in ("report.html", "names_to_check.csv", "model/quality.csv"):
        (tmp_path / name).touch()
    outputs = [tmp_path / name for name in ("model", "old_names/summary.txt", "names_to_check.csv")]
    text = "\n".join(result_lines(tmp_path, outputs, is_demo=False))
    assert text.startswith("Of 9 plates, 8 are used.\nIt is good.\n")
    assert "names_to_check.csv" in text and "quality.csv" in text and "report.html" not in text
    assert f"--model {tmp_path}/model" in text
    text = "\n".join(result_lines(tmp_path, [tmp_path / "report.html"], is_demo=True))
    assert "report.html" in text and "good" not in text and "init" in text
