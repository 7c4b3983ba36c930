"""Files and replies, each fetched once into the cache and checked before it is kept."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from zice.atomic import atomic, save_text
from zice.config.live import Network
from zice.sources.http import Client, FetchError, WrongContent

Reply = TypeVar("Reply", bound=BaseModel)
Check = Callable[[Path], None]
"""Raises `FetchError` unless the file is what was asked for."""


def cache_path(key: str, network: Network) -> Path:
    """Named by a digest, so that nothing a server or an archive says becomes a path."""
    digest = hashlib.sha256(key.encode()).hexdigest()
    return network.cache / "downloads" / digest[:2] / digest[2:32]


def is_fresh(path: Path, network: Network) -> bool:
    since = network.refresh.timestamp() if network.refresh else 0
    return path.is_file() and path.stat().st_mtime >= since


def fetch_file(client: Client, url: str, check: Check) -> Path:
    path = cache_path(url, client.network)

    def attempt() -> None:
        with atomic(path) as scratch:
            with scratch.open("wb") as file:
                file.writelines(client.chunks(client.get(url)))
            try:
                check(scratch)
            except FetchError as error:
                raise WrongContent(str(error), error.passing) from error

    if not is_fresh(path, client.network):
        client.retry(attempt)
    return path


def fetch_reply(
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
