"""What is fetched again after it could not be read, and what is kept."""

import io
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from loopback.fetching import LARGE, stored
from loopback.network import quick_network
from loopback.services import tar_gz

from zice.dataset.downloads import locate_images
from zice.errors import ZiceError
from zice.images.inspection import inspect_images
from zice.net.download import fetch_file
from zice.net.http import FetchError, connect
from zice.visen.data.archives import unpack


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
