"""A job's list of what it could not fetch. It is no output of a rule, so it outlives a rerun."""

from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from zice.config.live import NetworkSettings
from zice.storage.atomic import save_text


class Failure(BaseModel):
    """Why an address could not be fetched, and in how many runs."""

    problem: str
    runs: int
    retry: bool
    """Whether this failure alone makes the job run again."""
    final: bool = False
    """Whether the address is no longer requested, even when the job runs."""


class Ledger(BaseModel):
    """The saved list of one job's failures, by address."""

    retries: int = 0
    """Counts the runs that left something to retry. A rise makes the rule run again."""
    refresh: datetime | None = None
    failures: dict[str, Failure] = {}


def read_ledger(path: Path | None) -> Ledger:
    try:
        return Ledger.model_validate_json(path.read_bytes()) if path else Ledger()
    except FileNotFoundError, ValidationError:
        return Ledger()


def read_failures(network: NetworkSettings) -> dict[str, Failure]:
    """The failures of earlier runs, unless a refresh has cleared them."""
    ledger = read_ledger(network.failures)
    return ledger.failures if ledger.refresh == network.refresh else {}


def write_failures(failures: dict[str, Failure], network: NetworkSettings) -> None:
    if network.failures and (failures or network.failures.exists()):
        retries = read_ledger(network.failures).retries + any(f.retry for f in failures.values())
        ledger = Ledger(retries=retries, refresh=network.refresh, failures=failures)
        save_text(ledger.model_dump_json(indent=1), network.failures)
