import pytest
from loopback.fetching import LARGE, jpeg
from loopback.network import fake_clock
from loopback.server import Server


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
