"""Checks that a large download is the expected file, and is whole."""

import gzip
import hashlib
import tarfile
import zipfile
import zlib
from pathlib import Path

from zice.net.download import Check
from zice.net.http import CHUNK_BYTES, FetchError

GZIP, ZIP = b"\x1f\x8b", b"PK"
ARCHIVE_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error)


def expect(*starts: bytes, size: int | None = None, **checksums: str | None) -> Check:
    """A check of a file's first bytes and size, and of its checksums or else that it is whole.

    A checksum is named after its algorithm, such as `md5` or `sha256`.
    """
    known = {algorithm: checksum for algorithm, checksum in checksums.items() if checksum}

    def check(path: Path) -> None:
        with path.open("rb") as file:
            if not (start := file.read(8)).startswith(starts):
                raise FetchError("another kind of file came in its place", transient=False)
            if size and (length := path.stat().st_size) != size:
                raise FetchError(f"it has {length:,} bytes, not {size:,}", transient=False)
            for algorithm, checksum in known.items():
                file.seek(0)
                if (found := hashlib.file_digest(file, algorithm).hexdigest()) != checksum.lower():
                    reason = f"its {algorithm.upper()} is {found}, not {checksum}"
                    raise FetchError(reason, transient=False)
        if not known and _is_damaged(path, start):
            raise FetchError("the archive is cut off or damaged", transient=False)

    return check


def _is_damaged(path: Path, start: bytes) -> bool:
    """Zip and gzip files hold checksums of their own; other files cannot tell."""
    try:
        if start.startswith(ZIP):
            with zipfile.ZipFile(path) as archive:
                return archive.testzip() is not None
        if start.startswith(GZIP):
            with gzip.open(path) as unpacked:
                while unpacked.read(CHUNK_BYTES):
                    pass
    except ARCHIVE_DAMAGE:
        return True
    except NotImplementedError:  # a compression that zipfile lacks is no damage
        return False
    return False
