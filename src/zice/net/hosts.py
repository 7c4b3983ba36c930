"""Per-host request limits, shared by all jobs that use one cache."""

import hashlib
import logging
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from filelock import AcquireReturnProxy, FileLock, Timeout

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
    # GitHub publishes no figure, and answers a few thousand quick requests with a long block.
    "raw.githubusercontent.com": Limit(connections=2, per_minute=60),
}


def hostname(url: str) -> str:
    """The host of an address, or an empty string if it is malformed."""
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def is_within(name: str, domain: str) -> bool:
    return f".{name}".endswith(f".{domain}")


@dataclass(frozen=True)
class Host:
    """A host, or a domain whose hosts share one limit."""

    name: str
    limit: Limit

    @classmethod
    def of(cls, url: str, settings: Http) -> Host:
        name = hostname(url)
        limits = LIMITS | settings.limits
        if domains := [domain for domain in limits if is_within(name, domain)]:
            nearest = max(domains, key=len)
            return cls(nearest, limits[nearest])
        return cls(name, Limit(connections=settings.connections))

    def claim(self, cache: Path) -> AcquireReturnProxy:
        """Lock a host for one job, so that the job's rate limits hold across all jobs."""
        lock = FileLock(self._file(cache, "lock"))
        try:
            return lock.acquire(blocking=False)
        except Timeout:
            logger.warning("Waiting for another job to finish with %s.", self.name)
            return lock.acquire()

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
