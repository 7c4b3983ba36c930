"""The download cache: each file or reply is fetched once, and checked before it is used."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from zice.config.live import NetworkSettings
from zice.net.http import Client, FetchError, WrongContent
from zice.storage.atomic import atomic, save_text

Check = Callable[[Path], None]
"""Raises `FetchError` unless the file is what was asked for."""


def cache_path(key: str, network: NetworkSettings) -> Path:
    """The cache file for a key. Its name is a digest, so no server can choose a path."""
    digest = hashlib.sha256(key.encode()).hexdigest()
    return network.cache / "downloads" / digest[:2] / digest[2:32]


def is_fresh(path: Path, network: NetworkSettings) -> bool:
    since = network.refresh.timestamp() if network.refresh else 0
    return path.is_file() and path.stat().st_mtime >= since


def rejected_path(path: Path, network: NetworkSettings) -> Path:
    """Where a whole download is kept for as long as it has not passed its check."""
    return network.cache / "rejected" / path.name


def admit(path: Path, network: NetworkSettings, check: Check) -> None:
    """Move a download from its `rejected_path` to `path`, if it passes the check."""
    kept = rejected_path(path, network)
    try:
        check(kept)
    except FetchError as error:
        raise WrongContent(str(error), error.transient) from error
    path.parent.mkdir(parents=True, exist_ok=True)
    kept.replace(path)


def is_cached(path: Path, network: NetworkSettings, check: Check) -> bool:
    """Whether the file is in the cache. A download that was rejected is checked again."""
    if not is_fresh(path, network) and is_fresh(rejected_path(path, network), network):
        with suppress(WrongContent):
            admit(path, network, check)
    return is_fresh(path, network)


def fetch_file(client: Client, url: str, check: Check) -> Path:
    """Download a file unless it is cached, and return its path."""
    network = client.network
    path = cache_path(url, network)

    def attempt() -> None:
        with atomic(rejected_path(path, network)) as scratch, scratch.open("wb") as file:
            file.writelines(client.chunks(client.get(url)))
        admit(path, network, check)

    if not is_cached(path, network, check):
        client.retry(attempt)
    return path


def fetch_reply[Reply: BaseModel](
    client: Client, url: str, shape: type[Reply], ask: Callable[[], bytes | str] | None = None
) -> Reply:
    """A JSON reply, of which only the fields of `shape` are kept. `ask` replaces a plain GET."""
    path = cache_path(url, client.network)
    if is_fresh(path, client.network):
        with suppress(ValidationError):
            return shape.model_validate_json(path.read_bytes())

    def attempt() -> Reply:
        try:
            return shape.model_validate_json(ask() if ask else client.read(url))
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])) or "body"
            raise FetchError(f"not the expected reply ({place}: {first['msg']})") from error

    reply = client.retry(attempt)
    save_text(reply.model_dump_json(by_alias=True, exclude_defaults=True), path)
    return reply
