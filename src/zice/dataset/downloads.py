"""Find each catalogued image on disk, downloading those that have only an address."""

from pathlib import Path

import pandas as pd

from zice.config.live import NetworkSettings
from zice.sources.digests import image_digests


def locate_images(table: pd.DataFrame, network: NetworkSettings) -> pd.DataFrame:
    """`path, problem, digest` for each row of `path, url`."""
    urls = table["url"].where(table["path"].isna())
    paths, problems = _fetch(urls.dropna(), network) if urls.count() else ({}, {})
    path = table["path"].fillna(urls.map(paths).astype("str"))
    problem = urls.map(problems).astype("str").fillna("has no address").where(path.isna())
    # With the digests in it, this table changes whenever an image does.
    digest = pd.Series(image_digests(path.dropna(), network.cache), path.dropna().index, "str")
    return pd.DataFrame({"path": path, "problem": problem, "digest": digest})


def _fetch(urls: pd.Series, network: NetworkSettings) -> tuple[dict[str, str], dict[str, str]]:
    # Imported late: most collections are on disk, and need none of this.
    from zice.images.reading import UnreadableImage, read_image
    from zice.net.batch import fetch_all
    from zice.net.download import fetch_file
    from zice.net.http import FetchError

    def check(path: Path) -> None:
        try:
            read_image(str(path), side=32)
        except UnreadableImage as error:
            # A lack of memory says nothing of the file, which is inspected again when cropped.
            if not error.transient:
                raise FetchError(str(error)) from error

    paths, failed = fetch_all(
        urls, lambda client, url: str(fetch_file(client, url, check)), network, "images"
    )
    return paths, {url: f"not downloaded: {failure.problem}" for url, failure in failed.items()}
