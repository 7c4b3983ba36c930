"""HTTP client for one host, with rate limits and retries."""

import logging
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import requests
from requests.adapters import HTTPAdapter
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential
from urllib3.exceptions import InvalidHeader, LocationParseError
from urllib3.util import Retry

from zice.config.live import NetworkSettings
from zice.errors import ZiceError
from zice.net.hosts import Host, hostname, is_within
from zice.net.rate_limits import BlockTracker, RateLimiter
from zice.version import __version__

logger = logging.getLogger(__name__)

CHUNK_BYTES = 1 << 16
MAX_BACKOFF = 60
# The contact is personal, so only the services that ask for it get it.
ASK_FOR_CONTACT = ("wikimedia.org", "api.gbif.org", "api.inaturalist.org")


class FetchError(ZiceError):
    """One request failed. It is `transient` if a try soon after may succeed."""

    def __init__(
        self, reason: str, transient: bool = True, wait: float = 0, status: int | None = None
    ) -> None:
        super().__init__(reason)
        self.transient = transient
        self.wait = wait
        self.status = status


class WrongContent(FetchError):
    """The host answered, with something other than what was asked for."""


class Blocked(FetchError):
    """The host refuses requests for the time being."""


def user_agent(url: str, contact: str | None) -> str:
    asks = any(is_within(hostname(url), domain) for domain in ASK_FOR_CONTACT)
    operator = f" ({quote(contact, safe='@:/+ ')})" if contact and asks else ""
    return f"zice/{__version__}{operator} {requests.utils.default_user_agent()}"


class _UserAgentAdapter(HTTPAdapter):
    """Sets the User-Agent for each hop, so that a redirect takes the contact nowhere else."""

    def __init__(self, contact: str | None, connections: int) -> None:
        super().__init__(pool_maxsize=connections)
        self._contact = contact

    def add_headers(self, request: requests.PreparedRequest, **_: Any) -> None:
        request.headers["User-Agent"] = user_agent(request.url or "", self._contact)


class Client:
    """Thread-safe HTTP client for one host."""

    def __init__(self, host: Host, network: NetworkSettings) -> None:
        self.host, self.network, self.settings = host, network, network.http
        self.session = requests.Session()
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, _UserAgentAdapter(network.contact, host.limit.connections))
        self._requests, self._bytes = RateLimiter(), RateLimiter()
        self._block = BlockTracker(host.name)

    def retry[Result](self, attempt: Callable[[], Result]) -> Result:
        """Repeat a whole attempt, since a body can fail after its headers have succeeded."""
        return Retrying(
            retry=retry_if_exception(self._is_worth_retrying),
            stop=stop_after_attempt(self.settings.attempts),
            wait=wait_exponential(multiplier=self.settings.backoff, max=MAX_BACKOFF),
            reraise=True,
        )(self._wait_out_block, attempt)

    def cancel(self) -> None:
        """End the requests that are waiting for their turn."""
        self._requests.cancel()

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> requests.Response:
        """One request, with its body still unread."""
        self.take_turn()
        return self.check(
            self.session.get(url, headers=headers, timeout=self.settings.timeout, stream=True)
        )

    def take_turn(self) -> None:
        self.host.count_request(self.network.cache)
        self._requests.acquire(60 / (self.host.limit.per_minute or math.inf))

    def check(self, response: requests.Response) -> requests.Response:
        status = response.status_code
        if status == 429 or (status in {403, 503} and "Retry-After" in response.headers):
            response.close()
            raise Blocked(f"HTTP {status}", wait=retry_after(response), status=status)
        self._block.record_answer()
        if status >= 400:
            transient = status in {408, 425} or status >= 500
            response.close()
            raise FetchError(f"HTTP {status}", transient, retry_after(response), status)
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
                    raise FetchError("larger than `http.largest_mb`", transient=False)
                self._bytes.acquire(len(chunk) * 8e-6 / (self.host.limit.megabits or math.inf))
                yield chunk

    def read(self, url: str) -> bytes:
        return b"".join(self.chunks(self.get(url)))

    def _is_worth_retrying(self, error: BaseException) -> bool:
        return isinstance(error, FetchError) and error.transient and not self._block.expired

    def _wait_out_block[Result](self, attempt: Callable[[], Result]) -> Result:
        """One attempt, repeated for as long as the host refuses all requests."""
        answers = None
        while True:
            try:
                return self._attempt(attempt)
            except Blocked as error:
                self._requests.pause(self._block.record_refusal(str(error), error.wait))
                # If others were answered meanwhile, the host refuses only this address.
                if self._block.expired or answers not in {None, self._block.answers}:
                    raise
                answers = self._block.answers

    def _attempt[Result](self, attempt: Callable[[], Result]) -> Result:
        try:
            return attempt()
        except (requests.RequestException, LocationParseError) as error:
            logger.info("%s: %s", self.host.name, error)
            raise _explain(error) from error
        except FetchError as error:
            if error.transient and error.wait > self.settings.longest_wait:
                raise ZiceError(
                    f"{self.host.name} asks for a pause of {error.wait:.0f} s or more, which is "
                    "over `http.longest_wait`. Run again later; what has arrived is kept."
                ) from error
            if error.transient:
                # The host means all of our connections, not only the one that it refused.
                self._requests.pause(error.wait)
            raise


@contextmanager
def connect(url: str, network: NetworkSettings) -> Iterator[Client]:
    """The client for an address's host. Never nest two: jobs could wait for each other."""
    host = Host.of(url, network.http)
    if is_within(host.name, "wikimedia.org") and not network.contact:
        raise ZiceError(
            f"Set `contact` to your e-mail address: Wikimedia asks for it ({url}). Outside the "
            "workflow, set the environment variable ZICE_CONTACT."
        )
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
        return FetchError("redirected without end", transient=False)
    if isinstance(error, ValueError) and not isinstance(error, requests.JSONDecodeError):
        # A bad request like any other, only noticed before it was sent.
        return FetchError("not a valid http(s) address", transient=False, status=400)
    return FetchError("the reply was cut off or damaged")
