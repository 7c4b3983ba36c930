"""Resumable downloads of large files."""

import io
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import requests

from zice.config.live import NetworkSettings
from zice.errors import ZiceError
from zice.net.download import Check, admit, cache_path, is_cached, is_fresh, rejected_path
from zice.net.http import CHUNK_BYTES, Client, FetchError, WrongContent, connect
from zice.progress import BYTES, Progress


def fetch_large(url: str, network: NetworkSettings, check: Check, advice: str) -> Path:
    """Download a file and return its cached path. `advice` names settings to check on failure."""
    path = cache_path(url, network)
    part, version = path.with_suffix(".part"), path.with_suffix(".version")
    furthest = 0

    def advance() -> bool:
        """Whether the file is complete. A break after new bytes does not count as a failure."""
        nonlocal furthest
        size = part.stat().st_size if is_fresh(part, network) else 0
        # The most that ever arrived, or a host that always starts over would be asked for ever.
        furthest = max(furthest, size)
        # From one byte back, since a range that starts at the end is refused.
        start = max(size - 1, 0)
        response = _request(client, url, start, version.read_text() if version.exists() else "")
        start = start if response.status_code == requests.codes.partial_content else 0
        try:
            with part.open("ab") as file, _progress(url, response, start) as bar:
                file.truncate(start)
                version.write_text(_version(response))
                for chunk in client.chunks(response, capped=False):
                    bar.advance(file.write(chunk))
        except requests.RequestException:
            if part.stat().st_size > furthest:
                return False
            raise
        kept = rejected_path(path, network)
        kept.parent.mkdir(exist_ok=True)
        part.replace(kept)
        version.unlink()
        try:
            admit(path, network, check)
        except WrongContent as error:
            raise WrongContent(f"{error}; what came is kept as {kept}", error.transient) from error
        return True

    with connect(url, network) as client, _advising(url, advice):
        if not is_cached(path, network, check):
            path.parent.mkdir(parents=True, exist_ok=True)
            while not client.retry(advance):
                pass
    return path


@contextmanager
def fetched(url: str, network: NetworkSettings, check: Check, advice: str) -> Iterator[Path]:
    """`fetch_large`, for a file that the block reads. Its errors name the address and the copy."""
    path = fetch_large(url, network, check, advice)
    try:
        yield path
    except ZiceError as error:
        reason = str(error).replace(str(path), url).rstrip(".")
        kept = f"The download is kept as {path}; delete it to fetch it again."
        raise ZiceError(f"{reason}. {kept} {advice}") from error


@contextmanager
def open_remote(url: str, network: NetworkSettings, advice: str) -> Iterator[BinaryIO]:
    """Read a file once from start to end, without storing it."""
    with (
        connect(url, network) as client,
        _advising(url, advice),
        io.BufferedReader(_Stream(client, url), CHUNK_BYTES) as stream,
    ):
        yield stream


class _Stream(io.RawIOBase):
    """A remote file as a stream that reconnects after a break."""

    def __init__(self, client: Client, url: str) -> None:
        self._client, self._url = client, url
        self._position, self._version, self._unread = 0, "", b""
        self._chunks: Generator[bytes] | None = None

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

    def _connect(self) -> Generator[bytes]:
        with _request(self._client, self._url, self._position, self._version) as response:
            if self._position and response.status_code != requests.codes.partial_content:
                raise FetchError("the transfer broke and cannot be taken up", transient=False)
            self._version = _version(response)
            with _progress(self._url, response, self._position) as bar:
                for chunk in self._client.chunks(response, capped=False):
                    self._position += len(chunk)
                    bar.advance(len(chunk))
                    yield chunk


def _request(client: Client, url: str, start: int, version: str) -> requests.Response:
    """Request the rest of a file. With `If-Range`, a file that has changed comes whole."""
    rest = {"Range": f"bytes={start}-", "If-Range": version} if start and version else {}
    return client.get(url, {"Accept-Encoding": "identity"} | rest)


def _version(response: requests.Response) -> str:
    return response.headers.get("ETag") or response.headers.get("Last-Modified", "")


def _progress(url: str, response: requests.Response, start: int) -> Progress:
    length = response.headers.get("Content-Length", "")
    total = start + int(length) if length.isdecimal() else None
    return Progress(f"Fetching {url.rsplit('/', 1)[-1]}", total, BYTES, done=start)


@contextmanager
def _advising(url: str, advice: str) -> Iterator[None]:
    try:
        yield
    except FetchError as error:
        raise ZiceError(f"{url} could not be fetched: {error}. {advice}") from error
