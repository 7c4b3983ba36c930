"""A TIFF page's samples in blocks of rows, whatever its strips, tiles and planes."""

import math
from collections.abc import Iterator

import numpy as np
from tifffile import TiffPage

from zice.images.boxes import Box
from zice.images.decoding.problems import DAMAGED, UnreadableImage

BLOCK_SAMPLES = 4_000_000


def read_part(page: TiffPage, multiple: int, part: Box) -> Iterator[np.ndarray]:
    """The blocks of `_read_rows`, cut to a box, whose top moves up to a multiple of `multiple`."""
    top, first = 0, part.y - part.y % multiple
    for block in _read_rows(page, multiple):
        rows = block[max(first - top, 0) : first + part.height - top, part.x : part.right]
        if len(rows):
            yield rows
        top += len(block)
        if top >= first + part.height:
            return


def _read_rows(page: TiffPage, multiple: int) -> Iterator[np.ndarray]:
    """(rows, width, samples). All blocks but the last have a multiple of `multiple` rows."""
    height = _block_height(page, multiple)
    if page.is_final:  # stored as in memory, so that even one huge strip can be read in parts
        for top in range(0, page.imagelength, height):
            yield _stored_rows(page, top, min(height, page.imagelength - top))
        return
    pending: list[np.ndarray] = []
    for band in _decoded_bands(page):
        pending.append(band)
        if sum(map(len, pending)) >= height:
            rows = np.concatenate(pending) if len(pending) > 1 else band
            whole = len(rows) - len(rows) % height
            yield from np.split(rows[:whole], whole // height)
            pending = [rows[whole:]] if whole < len(rows) else []
    if pending:
        yield np.concatenate(pending)


def bytes_held(page: TiffPage, multiple: int) -> int:
    """Roughly: a few copies of one row of strips or tiles, and of one block as floats."""
    band = 0 if page.is_final else _band_height(page) * math.ceil(page.bitspersample / 8)
    block = min(_block_height(page, multiple), page.imagelength)
    return (3 * band + 16 * block) * page.imagewidth * page.samplesperpixel


def _block_height(page: TiffPage, multiple: int) -> int:
    return multiple * math.ceil(BLOCK_SAMPLES / (multiple * page.imagewidth * page.samplesperpixel))


def _band_height(page: TiffPage) -> int:
    return min(page.tilelength or page.rowsperstrip, page.imagelength)


def _stored_rows(page: TiffPage, top: int, height: int) -> np.ndarray:
    planes, _, length, width, samples = page.shaped
    dtype = np.dtype(page.dtype).newbyteorder(page.parent.byteorder)
    row = width * samples * dtype.itemsize
    parts = [
        _read(page, page.dataoffsets[0] + (plane * length + top) * row, height * row)
        for plane in range(planes)
    ]
    rows = np.dstack([np.frombuffer(part, dtype).reshape(height, width, samples) for part in parts])
    return rows.astype(page.dtype, copy=False)


def _decoded_bands(page: TiffPage) -> Iterator[np.ndarray]:
    """Each row of strips or tiles, with its planes put together."""
    planes, _, length, width, samples = page.shaped
    height = _band_height(page)
    down, across = math.ceil(length / height), math.ceil(width / (page.tilewidth or width))
    for row in range(down):
        band = np.zeros((min(height, length - row * height), width, planes * samples), page.dtype)
        for plane, column in np.ndindex(planes, across):
            index = (plane * down + row) * across + column
            segment, (_, _, _, left, _), _ = page.decode(
                _read(page, page.dataoffsets[index], page.databytecounts[index]) or None,
                index,
                jpegtables=page.jpegtables,
                jpegheader=page.jpegheader,
            )
            if segment is not None:
                part = segment[0, : len(band), : width - left]
                band[:, left : left + part.shape[1], plane : plane + samples] = part
            elif not page.is_tiled:  # tiles may be left out on purpose, but strips may not
                raise UnreadableImage(DAMAGED)
        yield band


def _read(page: TiffPage, offset: int, count: int) -> bytes:
    file = page.parent.filehandle
    if offset + count > file.size:
        raise UnreadableImage(DAMAGED)
    file.seek(offset)
    return file.read(count)
