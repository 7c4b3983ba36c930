"""The page images in a ZIP, as the Internet Archive and BHL serve a book."""

import io
import re
import shutil
import tempfile
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from zice.images.decoding.problems import (
    MAX_BOOK_BYTES,
    MAX_IMAGE_BYTES,
    UnreadableImage,
    check_pages,
    no_page,
    unsupported,
)
from zice.sources.scans import CLUTTER_FILES, CLUTTER_FOLDERS

PAGE_IMAGE = re.compile(
    r".*\.(jp[2fx]|j2[ck]|jpe?g|tiff?|png|gif|webp|heic|avif|bmp|p[bgnp]m)", re.I
)
COVER_THUMBNAIL = "__ia_thumb.jpg"
# Workbooks, text documents and e-books are ZIPs too, and their pictures are no pages.
DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype"}
MAX_DIRECTORY_BYTES = 20 << 20
# Blank pages pack a thousandfold, so the ratio tells a bomb only from some size on.
MAX_RATIO, ANY_RATIO_BYTES = 100, 1 << 30
DAMAGED = "the ZIP is damaged or cut off"

_lock = threading.Lock()


def member_names(path: Path) -> list[str]:
    """The name of each page's image, in the order of the pages."""
    return [member.filename for member in _book(path)[1]]


@contextmanager
def extracted(path: Path, number: int) -> Iterator[Path]:
    """A page's image as a temporary file, which every decoder can read in parts."""
    archive, members = _book(path)
    if number > len(members):
        raise no_page(number)
    with tempfile.NamedTemporaryFile(prefix="zice-page-") as file:
        try:
            with _lock, archive.open(members[number - 1]) as member:
                shutil.copyfileobj(member, file)
        except (BadZipFile, zlib.error, EOFError) as error:
            raise UnreadableImage(DAMAGED) from error
        file.flush()
        yield Path(file.name)


def _book(path: Path) -> tuple[ZipFile, list[ZipInfo]]:
    status = path.stat()
    with _lock:
        return _open(path.absolute(), status.st_ino, status.st_size, status.st_ctime_ns)


class _ShortReads(io.BufferedReader):
    """zipfile reads a ZIP's directory in one call, and would then parse any number of entries."""

    def read(self, size: int | None = -1, /) -> bytes:
        if (size or 0) > MAX_DIRECTORY_BYTES:
            raise UnreadableImage("the ZIP's number of files is past the limit")
        return super().read(size)


@lru_cache(maxsize=4)
def _open(path: Path, *_version: int) -> tuple[ZipFile, list[ZipInfo]]:
    try:
        with _ShortReads(io.FileIO(path)) as file, ZipFile(file) as archive:
            members = archive.infolist()
    except (BadZipFile, ValueError) as error:
        raise UnreadableImage(DAMAGED) from error
    if any(member.filename in DOCUMENT_PARTS for member in members):
        raise unsupported("an office document or e-book")
    pages = sorted(filter(_is_page, members), key=_natural_order)
    _check(pages, path.stat().st_size)
    return ZipFile(path), pages


def _parts(member: ZipInfo) -> list[str]:
    return [part for part in re.split(r"[/\\]", member.filename) if part != "."] or [""]


def _is_page(member: ZipInfo) -> bool:
    *folders, name = _parts(member)
    is_clutter = CLUTTER_FILES.fullmatch(name) or any(map(CLUTTER_FOLDERS.fullmatch, folders))
    return bool(PAGE_IMAGE.fullmatch(name)) and not is_clutter and name != COVER_THUMBNAIL


def _natural_order(member: ZipInfo) -> tuple[list[str], str]:
    """`p2` comes before `p10`, and `p2` before `p2a`."""
    stem = "/".join(_parts(member)).rpartition(".")[0].casefold()
    return re.sub(r"\d+", lambda number: number[0].zfill(20), stem).split("/"), member.filename


def _check(pages: list[ZipInfo], packed: int) -> None:
    if not pages:
        raise UnreadableImage("the ZIP holds no page images")
    check_pages(len(pages))
    if any(page.flag_bits & 1 for page in pages):
        raise UnreadableImage("the ZIP is encrypted; unpack it with its password")
    # zipfile stops at a member's stated size only with these two methods.
    if any(page.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for page in pages):
        raise unsupported("a ZIP that is not compressed with Deflate; unpack it")
    sizes = [page.file_size for page in pages]
    limit = min(MAX_BOOK_BYTES, max(ANY_RATIO_BYTES, MAX_RATIO * packed))
    if sum(sizes) > limit or max(sizes) > MAX_IMAGE_BYTES:
        raise UnreadableImage(
            f"the ZIP unpacks to {sum(sizes) >> 20:,} MB, which is past the limit"
        )
