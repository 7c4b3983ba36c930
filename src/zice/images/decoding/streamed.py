"""JPEG, PNG, WebP and GIF, which libvips reduces while it reads them."""

import os
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyvips
from PIL import Image

from zice.images.boxes import Box, Size
from zice.images.decoding.pixels import Meaning, as_srgb, open_source, render
from zice.images.decoding.problems import check_size, memory, unsupported

# JPEG's start-of-frame markers. The others stand for lossless and hierarchical coding.
FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
READABLE_FRAMES = {0xC0, 0xC1, 0xC2, 0xC9, 0xCA}
# A JPEG is decoded at twice the size wanted, for sharpness, unless that is as large as this.
LARGE_SIDE = 1000
STRICT = "fail_on=error"


def read_streamed(path: Path, side: int, box: Box | None) -> Image.Image:
    header = _header(path)
    with memory(_bytes_held(header)):
        is_large = side >= LARGE_SIDE
        area = box or Box(0, 0, header.width, header.height)
        shrink = _jpeg_shrink(header, area, side if is_large else 2 * side)
        if box or (is_large and shrink > 1):
            return render(_load(path, shrink), _meaning(header), side, box)
        image = as_srgb(
            pyvips.Image.thumbnail_source(
                open_source(path), side, size="down", option_string=STRICT, fail_on="error"
            )
        )
        if header.format == "ushort" and np.asarray(image).max() < 64:  # fewer bits, stored in 16
            return render(_load(path), replace(_meaning(header), profile=None), side)
        return image


def streamed_size(path: Path) -> Size:
    return _meaning(_header(path)).upright_size


def _load(path: Path, shrink: int = 1) -> pyvips.Image:
    options = f"{STRICT},shrink={shrink}" if shrink > 1 else STRICT
    return pyvips.Image.new_from_source(open_source(path), options, access="sequential")


def _header(path: Path) -> pyvips.Image:
    _check_jpeg_coding(path)
    header = _load(path)
    check_size(header.width, header.height)
    return header


def _meaning(header: pyvips.Image) -> Meaning:
    is_cmyk = header.interpretation == "cmyk"
    return Meaning(
        size=(header.width, header.height),
        space="cmyk" if is_cmyk else "srgb" if header.bands > 2 else "b-w",
        bits=16 if header.format == "ushort" else 8,
        profile=header.get("icc-profile-data") if header.get_typeof("icc-profile-data") else None,
        orientation=header.get("orientation") if header.get_typeof("orientation") else 1,
    )


def _jpeg_shrink(header: pyvips.Image, box: Box, side: int) -> int:
    """A JPEG can be decoded at a half, a quarter or an eighth of its size, which is quicker."""
    if not header.get("vips-loader").startswith("jpeg"):
        return 1
    most = min(max(box.width, box.height) // side, box.width, box.height)
    return next((shrink for shrink in (8, 4, 2) if shrink <= most), 1)


def _bytes_held(header: pyvips.Image) -> int:
    """Progressive and interlaced files, GIF and WebP are held whole; the rest pass in rows."""
    is_whole = header.get_typeof("interlaced") or header.get("vips-loader")[:3] in ("gif", "web")
    is_multiscan = header.get_typeof("jpeg-multiscan") and header.get("jpeg-multiscan")
    return 2 * header.bands * header.width * (header.height if is_whole or is_multiscan else 256)


def _check_jpeg_coding(path: Path) -> None:
    """libvips fails alike on a damaged JPEG and on a sound one of a kind that it lacks."""
    with path.open("rb") as file:
        is_jpeg = file.read(2) == b"\xff\xd8"
        while is_jpeg and len(segment := file.read(5)) == 5:
            start, marker, length, bits = struct.unpack(">BBHB", segment)
            if start != 0xFF or marker in (0xFF, 0xDA) or length < 2:
                return
            if marker in FRAMES:
                if marker not in READABLE_FRAMES:
                    raise unsupported("a lossless or hierarchical JPEG")
                if bits == 12:
                    raise unsupported("a JPEG of 12 bits")
                return
            file.seek(length - 3, os.SEEK_CUR)
