"""Files too large to start again: a broken transfer goes on from the byte where it stopped."""

import gzip
import hashlib
import io
import zipfile
import zlib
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
    """A check of a file's first bytes, and of its published checksum or else that it is whole."""

    def check(path: Path) -> None:
        with path.open("rb") as file:
            if not file.read(8).startswith(starts):
                raise FetchError("another kind of file came in its place", passing=False)
            file.seek(0)
            if md5 and (found := hashlib.file_digest(file, "md5").hexdigest()) != md5:
                raise FetchError(f"its MD5 is {found}, not {md5}", passing=False)
        if not (md5 or _is_whole(path)):
            raise FetchError("the archive is cut off or damaged", passing=False)

    return check


def _is_whole(path: Path) -> bool:
    """A zip ends in its directory and a gzip in its checksum; other files cannot tell."""
    with path.open("rb") as file:
        start = file.read(2)
    if start == ZIP:
        return zipfile.is_zipfile(path)
    if start == GZIP:
        try:
            with gzip.open(path) as unpacked:
                while unpacked.read(CHUNK_BYTES):
                    pass
        except (gzip.BadGzipFile, EOFError, zlib.error):
            return False
    return True


def fetch_large(url: str, network: Network, check: Check, advice: str) -> Path:
    """The file's place in the cache. `advice` names the settings to look at if it fails."""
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
                    bar.update(file.write(chunk))
        except requests.RequestException:
            if part.stat().st_size > furthest:
                return False
            raise
        try:
            check(part)
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)
            version.unlink()
        return True

    with connect(url, network) as client, _advising(url, advice):
        if not is_fresh(path, network):
            path.parent.mkdir(parents=True, exist_ok=True)
            while not client.retry(advance):
                pass
    return path


@contextmanager
def fetched(url: str, network: Network, check: Check, advice: str) -> Iterator[Path]:
    """`fetch_large`, but a file that proves unreadable within the block leaves the cache."""
    path = fetch_large(url, network, check, advice)
    try:
        yield path
    except ZiceError as error:
        path.unlink(missing_ok=True)
        reason = str(error).replace(str(path), url).rstrip(".")
        raise ZiceError(f"{reason}. The next run fetches it again. {advice}") from error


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
