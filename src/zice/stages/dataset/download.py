"""Fetch the images that are not on disk."""

from pathlib import Path

import pandas as pd

from zice.config.live import NetworkSettings
from zice.dataset.downloads import locate_images
from zice.storage.artifacts import save_table


def run(catalogue: Path, files: Path, network: NetworkSettings) -> None:
    save_table(locate_images(pd.read_parquet(catalogue), network), files)
