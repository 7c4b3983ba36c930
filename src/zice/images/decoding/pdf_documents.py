"""Open PDFs, shared between threads. PDFium allows one call at a time, whatever the document."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from zice.images.decoding.problems import UnreadableImage, check_pages, no_page

MAX_OPEN = 4
# PDFium keeps all that it has read of a document, so that is closed after about so many bytes.
MAX_BYTES_READ = 32 << 20
DAMAGED = "the PDF is damaged or cut off"
ENCRYPTED = "the PDF is encrypted; save a copy that needs no password"


@dataclass
class _Open:
    document: pdfium.PdfDocument
    bytes_a_page: float
    bytes_read: float = 0


_lock = threading.Lock()
_open: dict[tuple[object, ...], _Open] = {}  # the most recently used comes last


def printed_numbers(path: Path) -> list[str]:
    """For each page, the label that a viewer shows, such as `xii`, or else nothing."""
    with _lock:
        document = _document(path).document
        return [document.get_page_label(index) for index in range(len(document))]


@contextmanager
def opened_page(path: Path, number: int) -> Iterator[pdfium.PdfPage]:
    """Nothing of PDFium's may outlive the block, since another thread could then free it."""
    with _lock:
        entry = _document(path)
        if number > len(entry.document):
            raise no_page(number)
        entry.bytes_read += entry.bytes_a_page
        try:
            with closing(entry.document[number - 1]) as page:
                yield page
        except pdfium.PdfiumError as error:
            raise UnreadableImage(DAMAGED) from error


def _document(path: Path) -> _Open:
    status = path.stat()
    key = path.absolute(), status.st_ino, status.st_size, status.st_ctime_ns
    entry = _open.pop(key, None)
    if entry and entry.bytes_read > MAX_BYTES_READ:
        entry.document.close()
        entry = None
    if entry is None:
        document = _load(path)
        entry = _Open(document, status.st_size / len(document))
    _open[key] = entry
    if len(_open) > MAX_OPEN:
        _open.pop(next(iter(_open))).document.close()
    return entry


def _load(path: Path) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise UnreadableImage(ENCRYPTED if is_locked else DAMAGED) from error
    try:
        check_pages(len(document))
    except UnreadableImage:
        document.close()
        raise
    return document
