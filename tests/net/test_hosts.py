"""Hosts that block us, the limits that we keep to, and whom we tell of ourselves."""

from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest
from loopback.fetching import LARGE, fetch
from loopback.network import quick_network
from loopback.server import CANNED, Block

from zice.config.live import Http, Limit
from zice.errors import ZiceError
from zice.net.file_checks import GZIP, expect
from zice.net.hosts import Host
from zice.net.http import FetchError, connect, user_agent
from zice.net.large_files import fetch_large


def test_a_long_ban_stops_the_stage(server, tmp_path):
    server.fail("plate", "banned")
    with pytest.raises(ZiceError, match="pause of 7200 s"):
        fetch(server, quick_network(tmp_path), ["plate"])


@pytest.mark.parametrize(("status", "announced"), [(429, False), (429, True), (403, True)])
def test_a_block_of_half_an_hour_is_waited_out(server, tmp_path, clock, caplog, status, announced):
    server.block = Block(3, 1800, announced, status, clock)
    network = quick_network(tmp_path, attempts=1, connections=1)
    assert fetch(server, network, [*"abcdef"])["path"].notna().all()
    assert 1800 <= clock.now <= 1860
    assert len(server.log) == 7 if announced else len(server.log) < 50
    assert f"127.0.0.1 is refusing requests (HTTP {status})" in caplog.text


def test_a_large_file_waits_a_block_out_too(server, tmp_path, clock):
    server.block = Block(0, 1800, clock=clock)
    path = fetch_large(f"{server.url}/large", quick_network(tmp_path), expect(GZIP), "")
    assert path.read_bytes() == LARGE


def test_a_block_that_is_never_lifted_stops_the_stage(server, tmp_path, clock):
    server.block = Block(0, 1e9, clock=clock)
    with pytest.raises(ZiceError, match="6 times HTTP 429"):
        fetch(server, quick_network(tmp_path, connections=1), [*"abcdefgh"])
    assert 3600 < clock.now < 7200


def test_an_address_that_alone_is_refused_is_not_taken_for_a_block(server, tmp_path, clock):
    server.fail("refused", *["429"] * 100)

    def beside_another():
        client.read(f"{server.url}/fine")
        client.read(f"{server.url}/refused")

    with (
        connect(server.url, quick_network(tmp_path)) as client,
        pytest.raises(FetchError, match="429"),
    ):
        client.retry(beside_another)
    assert clock.now < 10


def test_a_stage_that_stops_does_not_sit_out_a_pause(server, tmp_path, monkeypatch):
    monkeypatch.setitem(CANNED, "long", (429, {"Retry-After": "800"}, b""))
    with connect(server.url, quick_network(tmp_path)) as client, ThreadPoolExecutor() as pool:
        server.fail("plate", "long")
        waiting = pool.submit(client.retry, lambda: client.read(f"{server.url}/plate"))
        while not server.log:
            server.closing.wait(0.01)
        client.cancel()
    assert isinstance(waiting.exception(), CancelledError)


def test_the_connection_limit_holds_across_jobs(server, tmp_path):
    network = quick_network(tmp_path, limits={"127.0.0.1": Limit(connections=2)})
    server.fail("plate", *["slow"] * 18)
    with ThreadPoolExecutor(3) as jobs:
        list(
            jobs.map(lambda j: fetch(server, network, [f"plate{j}{n}" for n in range(6)], j), "abc")
        )
    assert len(server.log) == 18
    assert server.most_busy <= 2


def test_requests_and_bytes_are_paced(server, tmp_path, clock):
    fetch(server, quick_network(tmp_path, limits={"127.0.0.1": Limit(per_minute=30)}), [*"abcd"])
    assert clock.now == 6
    slow = quick_network(tmp_path, limits={"127.0.0.1": Limit(megabits=0.1)})
    fetch_large(f"{server.url}/large", slow, expect(GZIP), "")
    assert clock.now - 6 == pytest.approx(len(LARGE) * 8 / 1e5, rel=0.15)


def test_the_daily_allowance_holds_across_runs(server, tmp_path):
    network = quick_network(tmp_path, limits={"127.0.0.1": Limit(per_day=3)})
    fetch(server, network, ["a", "b"])
    with pytest.raises(ZiceError, match="used up"):
        fetch(server, network, ["a", "b", "c", "d"])
    assert len(server.log) == 3


def test_wikimedias_media_hosts_share_one_limit():
    upload, thumb, api, other = (
        Host.of(f"https://{name}/x", Http())
        for name in (
            "upload.wikimedia.org",
            "Thumb.Wikimedia.org:443",
            "commons.wikimedia.org",
            "notwikimedia.org",
        )
    )
    assert upload == thumb
    assert [host.limit.connections for host in (upload, api, other)] == [2, 1, 4]


@pytest.mark.parametrize(
    ("host", "told"),
    [
        ("commons.wikimedia.org", True),
        ("Thumb.Wikimedia.org:443", True),
        ("api.gbif.org", True),
        ("api.inaturalist.org", True),
        ("static.inaturalist.org", False),
        ("hosted-datasets.gbif.org", False),
        ("notwikimedia.org", False),
        ("example.org/a.wikimedia.org", False),
    ],
)
def test_the_contact_is_for_the_services_that_ask(host, told):
    assert ("(me@example.org)" in user_agent(f"https://{host}/x", "me@example.org")) == told


def test_the_contact_does_not_follow_a_redirect(server, tmp_path, monkeypatch):
    monkeypatch.setattr("zice.net.http.ASK_FOR_CONTACT", ["localhost"])
    monkeypatch.setitem(CANNED, "moved", (302, {"Location": f"{server.url}/plate"}, b""))
    server.fail("old", "moved")
    fetch(server, quick_network(tmp_path), [f"http://localhost:{server.server_port}/old"])
    assert ["curator" in request.headers["User-Agent"] for request in server.log] == [True, False]
