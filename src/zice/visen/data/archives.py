"""Download an attribute set's archive, and unpack the part that is needed."""

import tarfile
import zipfile
from pathlib import Path

from zice.config.live import NetworkSettings
from zice.errors import ZiceError
from zice.net.file_checks import ARCHIVE_DAMAGE, GZIP, ZIP, expect
from zice.net.large_files import fetched

ADVICE = "Check `benchmark.archives`, or unpack it yourself and name the folder in `benchmark`."


def unpack(url: str, inside: str, folder: Path, network: NetworkSettings) -> None:
    """Write into `folder` the archive's files whose path starts with `inside`, at that path."""
    with fetched(url, network, expect(GZIP, ZIP), ADVICE) as archive:
        try:
            _extract(archive, inside, folder)
        except (*ARCHIVE_DAMAGE, NotImplementedError) as error:
            raise ZiceError(f"{url} cannot be unpacked: {error}") from error
    if not (folder / inside).is_dir():
        raise ZiceError(f"{url} does not hold the folder {inside}. {ADVICE}")


def _extract(archive: Path, inside: str, folder: Path) -> None:
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            zipped.extractall(folder, [n for n in zipped.namelist() if n.startswith(inside)])
    else:
        with tarfile.open(archive, "r|gz") as tar:
            tar.extractall(folder, (m for m in tar if m.name.startswith(inside)), filter="data")
