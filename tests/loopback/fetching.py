"""Files to serve, and the download stage that fetches them."""

import gzip
import io
import random

import pandas as pd
from PIL import Image

from zice.stages.dataset import download

LARGE = gzip.compress(random.Random(0).randbytes(600_000))


def jpeg():
    file = io.BytesIO()
    Image.effect_noise((64, 64), 50).save(file, "JPEG")
    return file.getvalue()


def fetch(server, network, names, job="job"):
    """Run the download stage; a name is a path on the server, or a whole address."""
    urls = [name if ":" in name else f"{server.url}/{name}" for name in names]
    catalogue, files = (network.cache.parent / f"{job}-{n}.parquet" for n in ("in", "out"))
    pd.DataFrame({"path": None, "url": urls}, dtype="str").to_parquet(catalogue)
    download.run(catalogue, files, network)
    return pd.read_parquet(files).set_axis(names)


def stored(network):
    return [path for path in (network.cache / "downloads").rglob("*") if path.is_file()]
