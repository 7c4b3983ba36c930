"""Settings with which tests reach a loopback server."""

from pathlib import Path

from zice.config.live import Http, Network


def quick_network(folder: Path, refresh=None, **http):
    """No pause between attempts, and all files in `folder`."""
    return Network(
        cache=folder / "cache",
        contact="curator@example.org",
        http=Http(**{"backoff": 0, "attempts": 3} | http),
        refresh=refresh,
        failures=folder / "failures.json",
    )
