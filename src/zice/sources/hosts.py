"""What each host allows, and the means to stay within it."""

import hashlib
import logging
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from zice.config.live import Http, Limit
from zice.errors import ZiceError

logger = logging.getLogger(__name__)

# A little under what each service publishes. An entry covers the hosts below it, together.
LIMITS = {
    "commons.wikimedia.org": Limit(per_minute=150),
    "wikimedia.org": Limit(connections=2, megabits=20),
    "api.gbif.org": Limit(),
    "api.inaturalist.org": Limit(per_minute=55, per_day=9900),
    # These two share an allowance of 5 GB an hour.
    "static.inaturalist.org": Limit(connections=2, megabits=2),
    "inaturalist-open-data.s3.amazonaws.com": Limit(connections=4, megabits=8),
    "bhl-open-data.s3.amazonaws.com": Limit(connections=8),
}
HOST_NAME = re.compile(r"\w+://(?:[^/?#]*@)?([^/?#:]*)")


@dataclass(frozen=True)
class Host:
    name: str
    limit: Limit

    @classmethod
    def of(cls, url: str, settings: Http) -> "Host":
        name = found[1].lower() if (found := HOST_NAME.match(url)) else ""
        limits = LIMITS | settings.limits
        if domains := [domain for domain in limits if f".{name}".endswith(f".{domain}")]:
            nearest = max(domains, key=len)
            return cls(nearest, limits[nearest])
        return cls(name, Limit(connections=settings.connections))

    @contextmanager
    def claim(self, cache: Path) -> Iterator[None]:
        """One job at a time talks to a host, so limits kept within a job hold across all."""
        lock = FileLock(self._file(cache, "lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            logger.warning("Waiting for another job to finish with %s.", self.name)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def count_request(self, cache: Path) -> None:
        if not self.limit.per_day:
            return
        with self._file(cache, time.strftime("%Y-%m-%d", time.gmtime())).open("ab") as tally:
            if tally.tell() >= self.limit.per_day:
                raise ZiceError(
                    f"Today's {self.limit.per_day} requests to {self.name} are used up. Its "
                    "replies are kept, so run again after midnight UTC to go on."
                )
            tally.write(b".")

    def _file(self, cache: Path, suffix: str) -> Path:
        (cache / "hosts").mkdir(parents=True, exist_ok=True)
        return cache / "hosts" / f"{hashlib.sha256(self.name.encode()).hexdigest()[:16]}.{suffix}"


class Pace:
    """A queue in time that threads share."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._free_at = 0.0

    def take(self, seconds: float) -> None:
        """Wait for a turn, and keep the next one `seconds` away."""
        while True:
            with self._lock:
                now = time.monotonic()
                if (wait := self._free_at - now) <= 0:
                    self._free_at = now + seconds
                    return
            time.sleep(wait)

    def hold(self, seconds: float) -> None:
        with self._lock:
            self._free_at = max(self._free_at, time.monotonic() + seconds)
