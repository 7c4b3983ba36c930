"""Why an image cannot be read, and the limits on its size and on memory."""

import errno
import mmap
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from zice.errors import ZiceError

MAX_PIXELS = 1_000_000_000
MAX_PAGES = 20_000
MAX_IMAGE_BYTES = 8 << 30
MAX_BOOK_BYTES = 200 << 30
# Half of the smallest `mem_mb` among the rules that decode on several threads.
MAX_SHARED_BYTES = 1000 << 20
# What any decoder may want besides, for threads and buffers.
SPARE_BYTES = 128 << 20

DAMAGED = "the image is damaged or cut off"
CAMERA_RAW = "a camera's raw file; export it as a TIFF or JPEG"
NO_MEMORY = re.compile(r"(insufficient|out of|enough) memory|to allocate|create thread", re.I)
NO_SUPPORT = re.compile(r"unsupported|not supported|not implemented", re.I)

_released = threading.Condition()
_reserved: list[int] = []


class UnreadableImage(ZiceError):
    """The message is the reason, without the file's name.

    A `transient` reason lies in the machine and not in the file, so it must not be stored.
    """

    def __init__(self, reason: str, transient: bool = False) -> None:
        super().__init__(reason)
        self.transient = transient


def unsupported(what: str) -> UnreadableImage:
    return UnreadableImage(f"unsupported: {what}")


def no_page(number: int) -> UnreadableImage:
    return UnreadableImage(f"the file has no page {number}")


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise UnreadableImage(f"{count:,} pages is past the limit of {MAX_PAGES:,}")


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadableImage(f"{width} x {height} pixels is past the limit of {MAX_PIXELS:,}")


@contextmanager
def explained(needed: int = 0) -> Iterator[None]:
    """Turn the failure of a decoder, which needs that many bytes, into `UnreadableImage`."""
    try:
        yield
    except UnreadableImage:
        raise
    except Exception as error:  # on a bad file, decoders raise errors of every type
        # EINVAL is a seek to an impossible place that the file named.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL, errno.ENOMEM):
            raise UnreadableImage(str(error.strerror).lower(), transient=True) from error
        # Many decoders report a failed allocation as broken data, so the system is asked too.
        if isinstance(error, MemoryError) or NO_MEMORY.search(str(error)) or not _fits(needed):
            amount = f" (about {(needed + SPARE_BYTES) >> 20:,} MB)" if needed else ""
            reason = f"there is not enough memory to read the image{amount}"
            raise UnreadableImage(reason, transient=True) from error
        if isinstance(error, NotImplementedError | OSError) and NO_SUPPORT.search(str(error)):
            raise unsupported(str(error)) from error
        raise UnreadableImage(DAMAGED) from error


@contextmanager
def memory(needed: int) -> Iterator[None]:
    """Wait until a decode of that many bytes fits beside the others, or else is alone."""
    with _released:
        _released.wait_for(lambda: not _reserved or sum(_reserved) + needed <= MAX_SHARED_BYTES)
        _reserved.append(needed)
    try:
        with explained(needed):
            yield
    finally:
        with _released:
            _reserved.remove(needed)
            _released.notify_all()


def _fits(needed: int) -> bool:
    """Whether the system would grant that many bytes. None of them is touched."""
    try:
        mmap.mmap(-1, needed + SPARE_BYTES, access=mmap.ACCESS_COPY).close()
    except OSError, OverflowError:
        return False
    return True
