"""Settings with which tests reach a loopback server."""

from pathlib import Path
from types import SimpleNamespace

from zice.config.live import Http, NetworkSettings


def quick_network(folder: Path, refresh=None, **http):
    """No pause between attempts, and all files in `folder`."""
    return NetworkSettings(
        cache=folder / "cache",
        contact="curator@example.org",
        http=Http(**{"backoff": 0, "attempts": 3} | http),
        refresh=refresh,
        failures=folder / "failures.json",
    )


def fake_clock(monkeypatch):
    """Time in which rate limits and blocks are waited for without taking any."""
    clock = SimpleNamespace(now=0.0)
    clock.monotonic = lambda: clock.now
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr("zice.net.rate_limits.time", clock)
    return clock
