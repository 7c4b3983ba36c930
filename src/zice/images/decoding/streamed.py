"""JPEG, PNG, WebP and GIF, which libvips reduces while it reads them."""

import os
import struct
from pathlib import Path

import numpy as np
import pyvips
from PIL import Image

from zice.images.decoding.pixels import Meaning, as_srgb, open_source, render
from zice.images.decoding.problems import check_size, memory, unsupported

# JPEG's start-of-frame markers. The others stand for lossless and hierarchical coding.
FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
READABLE_FRAMES = {0xC0, 0xC1, 0xC2, 0xC9, 0xCA}


def read_streamed(path: Path, side: int) -> Image.Image:
    _check_jpeg_coding(path)
    source, options = open_source(path), "fail_on=error"
    header = pyvips.Image.new_from_source(source, options, access="sequential")
    check_size(header.width, header.height)
    with memory(_bytes_held(header)):
        image = as_srgb(
            pyvips.Image.thumbnail_source(
                source, side, size="down", option_string=options, fail_on="error"
            )
        )
        if header.format == "ushort" and np.asarray(image).max() < 64:  # fewer bits, stored in 16
            space = "srgb" if header.bands > 2 else "b-w"
            orientation = header.get("orientation") if header.get_typeof("orientation") else 1
            meaning = Meaning((header.width, header.height), space, 16, orientation=orientation)
            samples = pyvips.Image.new_from_source(open_source(path), options, access="sequential")
            return render(samples, meaning, side)
        return image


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
