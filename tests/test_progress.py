"""Progress on a terminal, in a log, and under `zice run`, on a clock that the test moves."""

import sys

import pytest

from zice.progress import BYTES, FOLDER_VARIABLE, Progress, duration, progress, read_progress


@pytest.fixture
def clock(monkeypatch):
    now = [0]
    monkeypatch.setattr("zice.progress.monotonic", lambda: now[0])
    return now


def test_quick_work_leaves_nothing_in_a_log(clock, capsys):
    assert list(progress("abc", "Reading")) == ["a", "b", "c"]
    assert capsys.readouterr() == ("", "")


def test_a_log_gets_few_lines_with_the_time_left(clock, capsys):
    for _ in progress(range(3600), "Reading", unit="scans"):
        clock[0] += 2
    lines = capsys.readouterr().err.splitlines()
    assert lines[0] == "Reading: 5 of 3,600 scans, about 2 h 0 min left"
    assert lines[-1] == "Reading: 3,600 of 3,600 scans in 2 h 0 min"
    assert 24 < len(lines) < 40


def test_a_resumed_download_is_timed_by_its_new_bytes(clock, capsys):
    with Progress("Fetching", 100_000_000, BYTES, done=70_000_000) as shown:
        clock[0] += 20
        shown.advance(10_000_000)
        assert capsys.readouterr().err == "Fetching: 80 of 100 MB, about 40 s left\n"


def test_a_terminal_gets_a_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    list(progress(iter("abc"), "Reading", 3, "scans"))
    assert "\rReading: 100%" in capsys.readouterr().err


def test_a_stage_leaves_its_line_for_the_launcher_while_it_runs(
    clock, capsys, monkeypatch, tmp_path
):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    seen = []
    for _ in progress("ab", "Reading", unit="scans"):
        seen.append(read_progress(tmp_path))
        clock[0] += 30
    assert seen == [("Reading: 0 of 2 scans", None), ("Reading: 1 of 2 scans, about 30 s left", 30)]
    assert not list(tmp_path.iterdir()) and capsys.readouterr() == ("", "")


def test_durations_round_into_the_next_unit():
    assert list(map(duration, [0.1, 59.6, 3599])) == ["1 s", "1 min", "1 h 0 min"]
