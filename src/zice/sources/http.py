"""Requests to one host: identified, paced, checked, and repeated when they fail in passing."""

import logging
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

import requests
from requests.adapters import HTTPAdapter
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt
from urllib3.exceptions import InvalidHeader, LocationParseError
from urllib3.util import Retry

from zice import __version__
from zice.config.live import Network
from zice.errors import ZiceError
from zice.sources.hosts import Host, Pace

logger = logging.getLogger(__name__)

CHUNK_BYTES = 1 << 16
LONGEST_BACKOFF = 60
# The contact is personal, so only the services that ask for it get it.
ASK_FOR_CONTACT = ("wikimedia.org", "api.gbif.org", "api.inaturalist.org")

Result = TypeVar("Result")


class FetchError(ZiceError):
    """One request failed. The message is the reason; `passing` if a try soon after may succeed."""

    def __init__(
        self, reason: str, passing: bool = True, wait: float = 0, status: int | None = None
    ) -> None:
        super().__init__(reason)
        self.passing = passing
        self.wait = wait
        self.status = status


class WrongContent(FetchError):
    """The host answered, with something other than what was asked for."""


def user_agent(url: str, contact: str | None) -> str:
    asks = f".{urlsplit(url).hostname}".endswith(tuple(f".{name}" for name in ASK_FOR_CONTACT))
    operator = f" ({quote(contact, safe='@:/+ ')})" if contact and asks else ""
    return f"zice/{__version__}{operator} {requests.utils.default_user_agent()}"


class _Identifying(HTTPAdapter):
    """Sets the User-Agent for each hop, so that a redirect takes the contact nowhere else."""

    def __init__(self, contact: str | None, connections: int) -> None:
        super().__init__(pool_maxsize=connections)
        self._contact = contact

    def add_headers(self, request: requests.PreparedRequest, **_: Any) -> None:
        request.headers["User-Agent"] = user_agent(request.url or "", self._contact)


class Client:
    def __init__(self, host: Host, network: Network) -> None:
        self.host, self.network, self.settings = host, network, network.http
        self.session = requests.Session()
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, _Identifying(network.contact, host.limit.connections))
        self._requests, self._bytes = Pace(), Pace()

    def retry(self, attempt: Callable[[], Result]) -> Result:
        """Repeat a whole attempt, since a body can fail after its headers have succeeded."""
        return Retrying(
            retry=retry_if_exception(lambda e: isinstance(e, FetchError) and e.passing),
            stop=stop_after_attempt(self.settings.attempts),
            wait=self._backoff,
            reraise=True,
        )(self._attempt, attempt)

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> requests.Response:
        """One request, with its body still unread."""
        self.take_turn()
        return self.check(
            self.session.get(url, headers=headers, timeout=self.settings.timeout, stream=True)
        )

    def take_turn(self) -> None:
        self.host.count_request(self.network.cache)
        self._requests.take(60 / (self.host.limit.per_minute or math.inf))

    def check(self, response: requests.Response) -> requests.Response:
        status = response.status_code
        if status >= 400:
            passing = status in {408, 425, 429} or status >= 500
            response.close()
            raise FetchError(f"HTTP {status}", passing, retry_after(response), status)
        if status < 300 and response.headers.get("Content-Type", "").startswith("text/html"):
            response.close()
            raise WrongContent("a web page came in its place")
        return response

    def chunks(self, response: requests.Response, capped: bool = True) -> Iterator[bytes]:
        size = 0
        with response:
            for chunk in response.iter_content(CHUNK_BYTES):
                size += len(chunk)
                if capped and size > self.settings.largest_mb * 1e6:
                    raise FetchError("larger than `http.largest_mb`", passing=False)
                self._bytes.take(len(chunk) * 8e-6 / (self.host.limit.megabits or math.inf))
                yield chunk

    def read(self, url: str) -> bytes:
        return b"".join(self.chunks(self.get(url)))

    def _attempt(self, attempt: Callable[[], Result]) -> Result:
        try:
            return attempt()
        except (requests.RequestException, LocationParseError) as error:
            logger.info("%s: %s", self.host.name, error)
            raise _explain(error) from error
        except FetchError as error:
            if error.passing and error.wait > self.settings.longest_wait:
                raise ZiceError(
                    f"{self.host.name} asks for a pause of {error.wait:.0f} s or more, which is "
                    "over `http.longest_wait`. Run again later; what has arrived is kept."
                ) from error
            if error.passing:
                # The host means all of our connections, not only the one that it refused.
                self._requests.hold(error.wait)
            raise

    def _backoff(self, state: RetryCallState) -> float:
        return min(self.settings.backoff * 2 ** (state.attempt_number - 1), LONGEST_BACKOFF)


@contextmanager
def connect(url: str, network: Network) -> Iterator[Client]:
    """The client for an address's host. Never nest two: jobs could wait for each other."""
    host = Host.of(url, network.http)
    if f".{host.name}".endswith(".wikimedia.org") and not network.contact:
        raise ZiceError(f"Set `contact` to your e-mail address: Wikimedia asks for it ({url}).")
    client = Client(host, network)
    with host.claim(network.cache), client.session:
        yield client


def retry_after(response: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0


def _explain(error: Exception) -> FetchError:
    # requests reports a body that stalls as a broken connection.
    if isinstance(error, requests.Timeout) or "timed out" in str(error):
        return FetchError("timed out")
    if isinstance(error, requests.exceptions.SSLError):
        return FetchError("no secure connection")
    if isinstance(error, requests.ConnectionError):
        return FetchError("no connection")
    if isinstance(error, requests.TooManyRedirects):
        return FetchError("redirected without end", passing=False)
    if isinstance(error, ValueError) and not isinstance(error, requests.JSONDecodeError):
        # A bad request like any other, only noticed before it was sent.
        return FetchError("not a valid http(s) address", passing=False, status=400)
    return FetchError("the reply was cut off or damaged")
