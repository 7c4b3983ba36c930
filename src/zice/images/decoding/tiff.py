"""The pixels of one TIFF page.

tifffile reads the tags, and can decode any page. libvips decodes the common kinds instead, because
it is faster and passes through even a single huge strip in rows.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyvips
from PIL import Image
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, SAMPLEFORMAT, TIFF, TiffPage

from zice.images.boxes import Box, Size
from zice.images.decoding.pixels import (
    COLOUR_BANDS,
    Meaning,
    cut,
    open_source,
    render,
    render_full_range,
    shrink,
    shrink_factor,
)
from zice.images.decoding.problems import check_size, memory, unsupported
from zice.images.decoding.tiff_rows import bytes_held, read_part

SPACES: dict[int, str] = {
    PHOTOMETRIC.MINISWHITE: "b-w",
    PHOTOMETRIC.MINISBLACK: "b-w",
    PHOTOMETRIC.RGB: "srgb",
    PHOTOMETRIC.PALETTE: "srgb",
    PHOTOMETRIC.YCBCR: "srgb",
    PHOTOMETRIC.SEPARATED: "cmyk",
    PHOTOMETRIC.CIELAB: "lab",
    PHOTOMETRIC.ICCLAB: "lab",
}
# What is left to libvips. It misreads some other kinds without any error.
COMMON_DEPTHS: dict[int, tuple[int, ...]] = {
    PHOTOMETRIC.MINISWHITE: (1, 8),
    PHOTOMETRIC.MINISBLACK: (1, 8, 16),
    PHOTOMETRIC.RGB: (8, 16),
    PHOTOMETRIC.YCBCR: (8,),
    PHOTOMETRIC.SEPARATED: (8, 16),
}
COMMON_COMPRESSIONS = {
    COMPRESSION.NONE,
    COMPRESSION.LZW,
    COMPRESSION.ADOBE_DEFLATE,
    COMPRESSION.DEFLATE,
    COMPRESSION.PACKBITS,
    COMPRESSION.JPEG,
    COMPRESSION.CCITTRLE,
    COMPRESSION.CCITTFAX3,
    COMPRESSION.CCITTFAX4,
}
# The brightest that 14 bits in 16 can look, which is under a linear profile.
MAX_DIM = 160
YCBCR_TO_RGB = np.array([[1, 1, 1], [0, -0.344136, 1.772], [1.402, -0.714136, 0]], np.float32)


def read_page(path: Path, page: TiffPage, side: int, box: Box | None = None) -> Image.Image:
    check_size(page.imagewidth, page.imagelength)
    meaning = _meaning(page)
    if _suits_libvips(page):
        with memory(4 * page.samplesperpixel * page.imagewidth * max(256, page.tilelength)):
            return _read_with_libvips(path, page, meaning, side, box)
    _check_support(page)
    part = meaning.stored(box) if box else Box(0, 0, *meaning.size)
    meaning = replace(meaning, size=(part.width, part.height))
    factor = shrink_factor(meaning.size, side)
    with memory(bytes_held(page, factor)):
        parts = [
            shrink(pyvips.Image.new_from_array(rows), factor, meaning.space).numpy()
            for rows in _plain_rows(page, factor, part)
        ]
        width = math.ceil(part.width / factor)
        bands = len(_bands(page)) + (2 if page.photometric == PHOTOMETRIC.PALETTE else 0)
        samples = np.concatenate([part.reshape(-1, width, bands) for part in parts])
        return render(pyvips.Image.new_from_array(samples), meaning, side)


def page_size(page: TiffPage) -> Size:
    check_size(page.imagewidth, page.imagelength)
    return _meaning(page).upright_size


def _read_with_libvips(
    path: Path, page: TiffPage, meaning: Meaning, side: int, box: Box | None
) -> Image.Image:
    bands = len(_bands(page))
    # libvips turns bilevel and inverted samples into plain grey.
    meaning = replace(meaning, bits=max(8, meaning.bits), inverted=False)

    def load() -> pyvips.Image:
        image = pyvips.Image.tiffload_source(
            open_source(path), page=page.index, access="sequential", fail_on="error"
        )
        return image if image.bands == bands else image[:bands]

    # Measuring the depth takes longer than reading, and a bright picture uses all its bits.
    if meaning.bits == 16 and bands == COLOUR_BANDS[meaning.space]:
        image = render_full_range(*cut(load(), meaning, box), side)
        if np.asarray(image).max() > MAX_DIM:
            return image
    return render(load(), meaning, side, box)


def _meaning(page: TiffPage) -> Meaning:
    if page.photometric not in SPACES:
        raise unsupported(f"a TIFF with the colour model {_name(page.photometric)}")
    if not isinstance(page.bitspersample, int) or page.dtype is None or page.dtype.kind == "c":
        raise unsupported(f"a TIFF with samples of this kind ({page.bitspersample} bits)")
    bits = {"f": 0, "i": page.bitspersample - 1}.get(page.dtype.kind, page.bitspersample)
    orientation = page.tags.valueof("Orientation", 1)
    return Meaning(
        size=(page.imagewidth, page.imagelength),
        space=SPACES[page.photometric],
        bits=8 if page.photometric == PHOTOMETRIC.PALETTE else bits,
        max_value=int(np.max(page.tags.valueof("MaxSampleValue", 0))),
        inverted=page.photometric == PHOTOMETRIC.MINISWHITE,
        profile=page.iccprofile,
        orientation=int(orientation) if orientation in range(1, 9) else 1,
    )


def _bands(page: TiffPage) -> list[int]:
    """The samples of colour, then alpha. Other channels, such as infrared, are no part of it."""
    is_palette = page.photometric == PHOTOMETRIC.PALETTE
    colours = 1 if is_palette else COLOUR_BANDS[SPACES[page.photometric]]
    if page.samplesperpixel < colours:
        raise unsupported(f"a TIFF with too few channels for {_name(page.photometric)}")
    # Some programs write alpha without declaring any extra channel.
    if not page.extrasamples and page.samplesperpixel == colours + 1:
        return list(range(colours + 1))
    extras = enumerate(page.extrasamples, colours)
    alphas = [n for n, kind in extras if kind and n < page.samplesperpixel]
    return [*range(colours), *alphas[:1]]


def _suits_libvips(page: TiffPage) -> bool:
    bands = _bands(page)
    # To open one page, libvips visits them all, which costs more than a small page's pixels.
    is_worthwhile = page.index == 0 or page.size > 4_000_000
    if page.photometric == PHOTOMETRIC.YCBCR and page.compression != COMPRESSION.JPEG:
        # libvips converts it only where it is subsampled, and tifffile only reads it where not.
        is_worthwhile = page.subsampling != (1, 1)
    return (
        is_worthwhile
        and not page.is_subifd
        and page.compression in COMMON_COMPRESSIONS
        and page.bitspersample in COMMON_DEPTHS.get(page.photometric, ())
        and page.sampleformat == SAMPLEFORMAT.UINT
        and page.shaped[:2] == (1, 1)
        and bands == list(range(len(bands)))
        and EXTRASAMPLE.ASSOCALPHA not in page.extrasamples
        and (page.samplesperpixel == 1 or page.bitspersample > 1)
        and (page.compression != COMPRESSION.JPEG or page.bitspersample == 8)
    )


def _check_support(page: TiffPage) -> None:
    if page.compression != COMPRESSION.NONE and page.compression not in TIFF.DECOMPRESSORS:
        raise unsupported(f"a TIFF with the compression {_name(page.compression)}")
    if page.predictor not in TIFF.UNPREDICTORS:
        raise unsupported(f"a TIFF with the predictor {_name(page.predictor)}")
    if SPACES[page.photometric] == "lab" and page.sampleformat != SAMPLEFORMAT.UINT:
        raise unsupported("a Lab TIFF of signed or floating-point samples")
    if page.imagedepth > 1:
        raise unsupported("a TIFF that holds a volume")


def _plain_rows(page: TiffPage, multiple: int, part: Box) -> Iterator[np.ndarray]:
    """Blocks of rows as `Meaning` describes them."""
    bands = _bands(page)
    is_decoded_to_rgb = page.compression in TIFF.IMAGE_COMPRESSIONS and page.shaped[0] == 1
    for block in read_part(page, multiple, part):
        rows = block if len(bands) == block.shape[2] else block[..., bands]
        if rows.dtype.kind == "f":
            rows = np.nan_to_num(rows.astype(np.float32), posinf=0, neginf=0)
        elif rows.dtype.kind == "b" or rows.itemsize > 4:
            rows = rows.astype(np.float32)
        if page.photometric == PHOTOMETRIC.PALETTE:
            rows = np.dstack([_palette(page)[rows[..., 0].astype(np.uint16)], rows[..., 1:]])
        elif page.photometric == PHOTOMETRIC.CIELAB:
            rows[..., 1:3] ^= 1 << page.bitspersample - 1  # from signed to unsigned
        elif page.photometric == PHOTOMETRIC.YCBCR and not is_decoded_to_rgb:
            middle = 1 << page.bitspersample - 1
            rgb = (rows[..., :3] - np.array([0, middle, middle], np.float32)) @ YCBCR_TO_RGB
            rows[..., :3] = rgb.round().clip(0, 2 * middle - 1)
        if EXTRASAMPLE.ASSOCALPHA in page.extrasamples:
            opaque = 1 if block.dtype.kind == "f" else 2**page.bitspersample - 1
            rows = rows.astype(np.float32)
            rows[..., :-1] *= opaque / np.maximum(rows[..., -1:], 1e-6)
            rows = rows.clip(0, opaque)
        elif page.bitspersample < 8 and page.photometric != PHOTOMETRIC.PALETTE:
            rows = rows.astype(np.float32)  # so that averages keep their fractions
        yield rows


def _palette(page: TiffPage) -> np.ndarray:
    """(colours, 3) in 8 bits. The standard says 16, but some programs write 8."""
    colours = np.asarray(page.colormap).T
    return (colours >> 8 if colours.max() > 255 else colours).astype(np.uint8)


def _name(code: int) -> str:
    return getattr(code, "name", str(code))
