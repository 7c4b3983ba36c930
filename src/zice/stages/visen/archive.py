"""Download and unpack one of an attribute set's archives."""

from pathlib import Path

from zice.config.live import NetworkSettings
from zice.visen.data.archives import unpack


def run(url: str, inside: str, network: NetworkSettings, folder: Path) -> None:
    unpack(url, inside, folder, network)
