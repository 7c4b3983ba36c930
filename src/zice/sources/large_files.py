"""Files too large to start again: a broken transfer goes on from the byte where it stopped."""

import hashlib
import io
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import requests
from tqdm import tqdm

from zice.config.live import Network
from zice.errors import ZiceError
from zice.sources.download import Check, cache_path, is_fresh
from zice.sources.http import CHUNK_BYTES, Client, FetchError, connect

GZIP, ZIP = b"\x1f\x8b", b"PK"


def expect(*starts: bytes, md5: str | None = None) -> Check:
    """A check of a file's first bytes, and of its checksum where one is published."""

    def check(path: Path) -> None:
        with path.open("rb") as file:
            if not file.read(8).startswith(starts):
                raise FetchError("another kind of file came in its place", passing=False)
            file.seek(0)
            if md5 and (found := hashlib.file_digest(file, "md5").hexdigest()) != md5:
                raise FetchError(f"its MD5 is {found}, not {md5}", passing=False)

    return check


def fetch_large(url: str, network: Network, check: Check, advice: str) -> Path:
    """The file's place in the cache. `advice` names the settings to look at if it fails."""
    path = cache_path(url, network)
    part, version = path.with_suffix(".part"), path.with_suffix(".version")

    def attempt() -> None:
        # From one byte back, since a range that starts at the end is refused.
        start = max(part.stat().st_size - 1, 0) if is_fresh(part, network) else 0
        response = _request(client, url, start, version.read_text() if version.exists() else "")
        start = start if response.status_code == requests.codes.partial_content else 0
        with part.open("ab") as file, _progress(url, response, start) as bar:
            file.truncate(start)
            version.write_text(_version(response))
            for chunk in client.chunks(response, capped=False):
                bar.update(file.write(chunk))
        try:
            check(part)
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)
            version.unlink()

    with connect(url, network) as client, _advising(url, advice):
        if not is_fresh(path, network):
            path.parent.mkdir(parents=True, exist_ok=True)
            client.retry(attempt)
    return path


@contextmanager
def open_remote(url: str, network: Network, advice: str) -> Iterator[BinaryIO]:
    """Read a file once from start to end, without storing it."""
    with (
        connect(url, network) as client,
        _advising(url, advice),
        io.BufferedReader(_Stream(client, url), CHUNK_BYTES) as stream,
    ):
        yield stream


class _Stream(io.RawIOBase):
    def __init__(self, client: Client, url: str) -> None:
        self._client, self._url = client, url
        self._position, self._version, self._unread = 0, "", b""
        self._chunks: Generator[bytes, None, None] | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread or self._client.retry(self._next_chunk)
        size = min(len(data), len(buffer))
        buffer[:size], self._unread = data[:size], data[size:]
        return size

    def close(self) -> None:
        if self._chunks:
            self._chunks.close()
        super().close()

    def _next_chunk(self) -> bytes:
        # Put back only after a success, so that the next attempt connects anew.
        chunks, self._chunks = self._chunks or self._connect(), None
        chunk = next(chunks, b"")
        self._chunks = chunks
        return chunk

    def _connect(self) -> Generator[bytes, None, None]:
        with _request(self._client, self._url, self._position, self._version) as response:
            if self._position and response.status_code != requests.codes.partial_content:
                raise FetchError("the transfer broke and cannot be taken up", passing=False)
            self._version = _version(response)
            with _progress(self._url, response, self._position) as bar:
                for chunk in self._client.chunks(response, capped=False):
                    self._position += len(chunk)
                    bar.update(len(chunk))
                    yield chunk


def _request(client: Client, url: str, start: int, version: str) -> requests.Response:
    """With `If-Range`, a file that has changed comes whole, and is not spliced to the old one."""
    rest = {"Range": f"bytes={start}-", "If-Range": version} if start and version else {}
    return client.get(url, {"Accept-Encoding": "identity"} | rest)


def _version(response: requests.Response) -> str:
    return response.headers.get("ETag") or response.headers.get("Last-Modified", "")


def _progress(url: str, response: requests.Response, start: int) -> tqdm:
    length = response.headers.get("Content-Length", "")
    return tqdm(
        desc=url.rsplit("/", 1)[-1],
        initial=start,
        total=start + int(length) if length.isdecimal() else None,
        unit="B",
        unit_scale=True,
        disable=None,
    )


@contextmanager
def _advising(url: str, advice: str) -> Iterator[None]:
    try:
        yield
    except FetchError as error:
        raise ZiceError(f"{url} could not be fetched: {error}. {advice}") from error
