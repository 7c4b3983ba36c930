"""Large files, which go on from where their connection broke."""

import gzip
import hashlib

import pytest
from loopback.fetching import LARGE, stored
from loopback.network import quick_network

from zice.errors import ZiceError
from zice.net.file_checks import GZIP, expect
from zice.net.http import FetchError
from zice.net.large_files import fetch_large, open_remote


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
