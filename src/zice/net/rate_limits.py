"""Rate limiting, and waiting for a host that has blocked us."""

import logging
import threading
import time
from concurrent.futures import CancelledError

logger = logging.getLogger(__name__)

# In seconds. GitHub's blocks last about half an hour, and most allowances are hourly.
MIN_PAUSE, MAX_PAUSE, MAX_BLOCK = 1, 60, 3600


class RateLimiter:
    """Thread-safe rate limiter."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._free_at = 0.0
        self._cancelled = False

    def acquire(self, seconds: float) -> None:
        """Wait for a turn, and keep the next one `seconds` away."""
        while not self._cancelled:
            with self._lock:
                now = time.monotonic()
                if (wait := self._free_at - now) <= 0:
                    self._free_at = now + seconds
                    return
            # In short steps, so that Ctrl-C need not wait for the end of a long pause.
            time.sleep(min(wait, 1))
        raise CancelledError

    def pause(self, seconds: float) -> None:
        """Give no turn for `seconds`."""
        with self._lock:
            self._free_at = max(self._free_at, time.monotonic() + seconds)

    def cancel(self) -> None:
        """Make `acquire` raise `CancelledError`, also in threads that are waiting."""
        self._cancelled = True


class BlockTracker:
    """Thread-safe record of how long a host has refused every request."""

    def __init__(self, host: str) -> None:
        self._host, self._lock = host, threading.Lock()
        self._since: float | None = None
        self._paused_until = 0.0
        self.answers = 0

    @property
    def expired(self) -> bool:
        """Whether the block has lasted too long to wait for."""
        since = self._since
        return since is not None and time.monotonic() - since > MAX_BLOCK

    def record_answer(self) -> None:
        with self._lock:
            self._since = None
            self.answers += 1

    def record_refusal(self, reason: str, retry_after: float) -> float:
        """The seconds to pause. Without `Retry-After` it is the block's age, and so doubles."""
        with self._lock:
            now, is_new = time.monotonic(), self._since is None
            self._since = now if self._since is None else self._since
            pause = max(retry_after or min(now - self._since, MAX_PAUSE), MIN_PAUSE)
            if now >= self._paused_until and (is_new or pause >= MAX_PAUSE):
                logger.warning(
                    "%s is refusing requests (%s). Waiting for it to lift the block, for up to %d "
                    "minutes in all; the next try is in %d s. What has arrived is kept.",
                    *(self._host, reason, MAX_BLOCK / 60, pause),
                )
            self._paused_until = now + pause
        return pause
