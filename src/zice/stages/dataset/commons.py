"""List a category of Wikimedia Commons."""

from pathlib import Path

from zice.config.live import Commons, NetworkSettings
from zice.sources.commons import list_category
from zice.storage.artifacts import save_table


def run(settings: Commons, network: NetworkSettings, listing: Path) -> None:
    save_table(list_category(settings, network), listing)
