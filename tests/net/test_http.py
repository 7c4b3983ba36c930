"""The HTTP layer, against a loopback server that fails on order."""

import gzip
import hashlib
import io
import random
import zipfile
from concurrent.futures import CancelledError, ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import pandas as pd
import pytest
from loopback.network import fake_clock, quick_network
from loopback.server import CANNED, Block, Server
from loopback.services import tar_gz
from PIL import Image

from zice.config.live import Http, Limit
from zice.dataset.downloads import locate_images
from zice.errors import ZiceError
from zice.images.inspection import inspect_images
from zice.net.download import fetch_file
from zice.net.failures import read_ledger
from zice.net.file_checks import GZIP, expect
from zice.net.hosts import Host
from zice.net.http import FetchError, connect, user_agent
from zice.net.large_files import fetch_large, open_remote
from zice.stages.dataset import download
from zice.visen.data.archives import unpack

LARGE = gzip.compress(random.Random(0).randbytes(600_000))


def jpeg():
    file = io.BytesIO()
    Image.effect_noise((64, 64), 50).save(file, "JPEG")
    return file.getvalue()


@pytest.fixture
def server():
    image = jpeg()
    files = {"/large": LARGE, "/half": image[: len(image) // 2]}
    with Server(lambda path, _: files.get(path, image)) as server:
        server.files, server.image = files, image
        yield server


@pytest.fixture
def clock(monkeypatch):
    return fake_clock(monkeypatch)


def fetch(server, network, names, job="job"):
    """Run the download stage; a name is a path on the server, or a whole address."""
    urls = [name if ":" in name else f"{server.url}/{name}" for name in names]
    catalogue, files = (network.cache.parent / f"{job}-{n}.parquet" for n in ("in", "out"))
    pd.DataFrame({"path": None, "url": urls}, dtype="str").to_parquet(catalogue)
    download.run(catalogue, files, network)
    return pd.read_parquet(files).set_axis(names)


def stored(network):
    return [path for path in (network.cache / "downloads").rglob("*") if path.is_file()]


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


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("pack", "damage", "message"),
    [
        (zipped, lambda data: data[:3000], "cut off"),
        (tar_gz, lambda data: data[:3000], "cut off"),
        (zipped, lambda data: data[:33] + b"\xff" * 9 + data[42:], "damaged"),
    ],
)
def test_a_damaged_archive_is_fetched_again(server, tmp_path, pack, damage, message):
    arguments = f"{server.url}/archive", "a/", tmp_path / "out", quick_network(tmp_path)
    whole = pack({"a/b": LARGE})
    server.files["/archive"] = damage(whole)
    with pytest.raises(ZiceError, match=message):
        unpack(*arguments)
    server.files["/archive"] = whole
    unpack(*arguments)
    assert (tmp_path / "out/a/b").read_bytes() == LARGE


def test_a_whole_archive_that_cannot_be_unpacked_is_kept(server, tmp_path):
    network = quick_network(tmp_path)
    for _ in range(2):
        with pytest.raises(ZiceError, match="cannot be unpacked") as raised:
            unpack(f"{server.url}/large", "a/", tmp_path / "out", network)
    (kept,) = stored(network)
    assert kept.read_bytes() == LARGE and str(kept) in str(raised.value)
    assert len(server.log) == 1


@pytest.mark.parametrize("error", [FetchError("unsupported", transient=False), MemoryError()])
def test_an_image_that_could_not_be_read_need_not_be_fetched_again(server, tmp_path, error):
    def refuse(_):
        raise error

    with connect(server.url, quick_network(tmp_path)) as client:
        with pytest.raises(type(error)):
            fetch_file(client, f"{server.url}/plate", refuse)
        path = fetch_file(client, f"{server.url}/plate", lambda _: None)
    assert path.read_bytes() == server.image
    assert len(server.log) == 1


def test_a_download_is_kept_when_memory_is_lacking(server, tmp_path, monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    table = pd.DataFrame({"path": [None], "url": [f"{server.url}/plate"]}, dtype="str")
    network = quick_network(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr("pyvips.Image.thumbnail_source", fail, raising=False)
        located = locate_images(table, network)
        with pytest.raises(ZiceError, match="not enough memory"):
            inspect_images(located, tmp_path)
    assert located["problem"].isna().all()
    assert Path(located["path"].item()).read_bytes() == server.image
    (inspection,) = inspect_images(locate_images(table, network), tmp_path).values()
    assert inspection.problem is None and len(server.log) == 1


def test_a_large_file_outlives_more_breaks_than_it_has_attempts(server, tmp_path):
    server.fail("large", "503", "cut", "503", "cut", "503", "cut")
    network = quick_network(tmp_path, attempts=2)
    assert fetch_large(f"{server.url}/large", network, expect(GZIP), "").read_bytes() == LARGE


def test_a_large_file_that_never_gets_further_is_given_up(server, tmp_path, monkeypatch):
    monkeypatch.setattr("zice.net.large_files._version", lambda _: "")
    server.fail("large", *["cut"] * 9)
    with pytest.raises(ZiceError, match="cut off"):
        fetch_large(f"{server.url}/large", quick_network(tmp_path, attempts=2), expect(GZIP), "")
    assert len(server.log) == 3


def test_a_large_file_goes_on_from_where_an_earlier_run_stopped(server, tmp_path):
    network, url = quick_network(tmp_path, attempts=1), f"{server.url}/large"
    check = expect(GZIP, md5=hashlib.md5(LARGE).hexdigest())
    server.fail("large", "cut", "503")
    with pytest.raises(ZiceError, match=r"503.*Advice"):
        fetch_large(url, network, check, "Advice")
    for _ in range(2):
        assert fetch_large(url, network, check, "").read_bytes() == LARGE
    _, _, resumed = server.log
    assert int(resumed.headers["Range"].strip("bytes=-")) > len(LARGE) // 3
    assert len(stored(network)) == 1


def test_a_large_file_that_changed_meanwhile_is_not_spliced(server, tmp_path):
    network, url = quick_network(tmp_path, attempts=1), f"{server.url}/large"
    server.fail("large", "cut", "503")
    with pytest.raises(ZiceError):
        fetch_large(url, network, expect(GZIP), "")
    server.files["/large"] = gzip.compress(LARGE[::-1])
    assert fetch_large(url, network, expect(GZIP), "").read_bytes() == server.files["/large"]


def test_a_large_file_with_the_wrong_checksum_is_set_aside(server, tmp_path):
    network = quick_network(tmp_path)
    with pytest.raises(ZiceError, match="MD5"):
        fetch_large(f"{server.url}/large", network, expect(GZIP, md5="0" * 32), "")
    assert stored(network) == []
    corrected = expect(GZIP, md5=hashlib.md5(LARGE).hexdigest())
    assert fetch_large(f"{server.url}/large", network, corrected, "").read_bytes() == LARGE
    assert len(server.log) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [(LARGE[:-1], "bytes, not"), (LARGE[:-1] + b"x", "SHA256 is")],
    ids=["size", "content"],
)
def test_size_and_sha256_are_checked(tmp_path, content, message):
    check = expect(GZIP, size=len(LARGE), sha256=hashlib.sha256(LARGE).hexdigest())
    (tmp_path / "right").write_bytes(LARGE)
    (tmp_path / "wrong").write_bytes(content)
    check(tmp_path / "right")
    with pytest.raises(FetchError, match=message):
        check(tmp_path / "wrong")


def test_a_stream_outlives_more_breaks_than_it_has_attempts(server, tmp_path):
    server.fail("large", "cut", "cut", "cut")
    with open_remote(f"{server.url}/large", quick_network(tmp_path, attempts=2), "") as stream:
        assert stream.read() == LARGE
    assert len(server.log) == 4
