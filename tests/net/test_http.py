"""Downloads, from a loopback server that fails on order."""

from datetime import datetime

import pytest
from loopback.fetching import fetch, stored
from loopback.network import quick_network

from zice.errors import ZiceError
from zice.net.failures import read_ledger


def test_one_fine_one_refused_for_a_while_one_that_hangs(server, tmp_path, clock):
    network, names = quick_network(tmp_path, timeout=0.5, attempts=2), ["fine", "busy", "hangs"]
    server.fail("busy", "429")
    server.fail("hangs", "stall", "stall")
    problems = fetch(server, network, names)["problem"]
    assert problems.dropna().to_dict() == {"hangs": "not downloaded: timed out"}
    assert clock.now >= 1

    server.log.clear()
    assert fetch(server, quick_network(tmp_path), names)["path"].notna().all()
    assert server.asked() == ["/hangs"]
    assert read_ledger(network.failures).failures == {}


@pytest.mark.parametrize("fault", ["html", "disguised", "cut", "503"])
def test_a_bad_reply_is_never_used_and_is_asked_for_again(server, tmp_path, fault):
    network = quick_network(tmp_path, attempts=2)
    server.fail("plate", fault, fault, fault)
    assert fetch(server, network, ["plate"])["path"].isna().all()
    assert stored(network) == []
    fetch(server, network, ["plate"])
    assert [path.read_bytes() for path in stored(network)] == [server.image]


def test_an_image_that_is_cut_off_on_the_server_is_given_up_after_three_runs(server, tmp_path):
    network = quick_network(tmp_path, attempts=1)
    for _ in range(5):
        assert "cut off" in fetch(server, network, ["half"])["problem"]["half"]
    assert len(server.log) == 3
    assert read_ledger(network.failures).retries == 2


@pytest.mark.parametrize("status", ["401", "403", "451", "503"])
def test_a_refusal_is_never_final_but_stops_causing_runs(server, tmp_path, status):
    network = quick_network(tmp_path, attempts=1)
    server.fail("plate", *[status] * 4)
    for _ in range(4):
        assert status in fetch(server, network, ["plate"])["problem"]["plate"]
    assert read_ledger(network.failures).retries == 2
    assert fetch(server, network, ["plate"])["path"].notna().all()


def test_without_its_list_a_job_asks_only_for_the_failures(server, tmp_path):
    network = quick_network(tmp_path)
    server.fail("dead", "404")
    fetch(server, network, ["dead", "fine"])
    network.failures.unlink()
    assert fetch(server, network, ["dead", "fine"])["path"].notna().all()
    assert sorted(server.asked()) == ["/dead", "/dead", "/fine"]


@pytest.mark.parametrize("status", ["400", "404", "410"])
def test_a_dead_file_is_asked_for_once_until_a_refresh(server, tmp_path, status):
    server.fail("dead", status)
    for _ in range(2):
        fetch(server, quick_network(tmp_path), ["dead", "fine"])
    assert sorted(server.asked()) == ["/dead", "/fine"]

    refreshing = quick_network(tmp_path, refresh=datetime.now())
    assert fetch(server, refreshing, ["dead", "fine"])["path"].notna().all()
    assert len(server.log) == 4


@pytest.mark.parametrize("url", ["file:///plate.jpg", "http://", "http://[", "plates: none"])
def test_an_address_that_is_not_on_the_web_is_listed(server, tmp_path, url):
    assert "not a valid" in fetch(server, quick_network(tmp_path), [url])["problem"][url]


def test_an_address_never_becomes_a_path(server, tmp_path):
    network = quick_network(tmp_path)
    files = fetch(server, network, ["..%2F..%2Fplate.jpg?name=../../x"])
    assert list(files["path"]) == list(map(str, stored(network)))
    assert "plate" not in files["path"].iloc[0]


def test_an_oversized_file_is_listed_until_the_limit_is_raised(server, tmp_path):
    files = fetch(server, quick_network(tmp_path, largest_mb=0.0001), ["plate"])
    assert "largest_mb" in files["problem"]["plate"]
    assert fetch(server, quick_network(tmp_path), ["plate"])["path"].notna().all()


def test_too_many_failures_stop_the_stage_and_are_not_remembered(server, tmp_path):
    network, names = quick_network(tmp_path), [f"plate-{n}" for n in range(10)]
    server.fail("plate", *["404"] * 6)
    with pytest.raises(ZiceError, match=r"(?s)failure_share.*6 times HTTP 404"):
        fetch(server, network, names)
    assert fetch(server, network, names)["path"].notna().all()


def test_a_row_of_failures_within_the_share_is_only_listed(server, tmp_path):
    server.fail("dead", *["503"] * 25)
    network = quick_network(tmp_path, attempts=1, failure_share=0.5)
    files = fetch(server, network, [f"{kind}-{n}" for kind in ("dead", "fine") for n in range(25)])
    assert files["path"].count() == 25


@pytest.mark.parametrize("status", ["401", "403", "503"])
def test_a_host_that_is_down_stops_the_stage_early(server, tmp_path, status):
    server.fail("plate", *[status] * 1000)
    with pytest.raises(ZiceError, match="is the host down"):
        fetch(server, quick_network(tmp_path, attempts=1), [f"plate-{n}" for n in range(1000)])
    assert len(server.log) < 50
