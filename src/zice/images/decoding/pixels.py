"""From a decoder's samples to a small upright sRGB image, through libvips."""

from dataclasses import dataclass, replace
from pathlib import Path

import pyvips
from PIL import Image

from zice.images.boxes import Box, Size

COLOUR_BANDS = {"b-w": 1, "srgb": 3, "cmyk": 4, "lab": 3}
# What scanners and cameras deliver, often inside a wider sample.
DEPTHS = (8, 10, 12, 14, 16, 32)
# Averaging blocks of pixels stops at this multiple of the final size; a better filter goes on.
MIN_OVERSAMPLING = 3

pyvips.cache_set_max(0)
# Scans come from anywhere, so only the decoders of the formats we state may see them.
pyvips.operation_block_set("VipsForeignLoad", True)
for _format in ("Jpeg", "Png", "Tiff", "Webp", "Nsgif"):
    pyvips.operation_block_set(f"VipsForeignLoad{_format}", False)


@dataclass(frozen=True)
class Meaning:
    """What samples stand for. A band after those of the colour space is alpha."""

    size: tuple[int, int]  # width and height as stored, before any reduction
    space: str  # a key of COLOUR_BANDS
    bits: int = 8  # 0 for floats
    max_value: int = 0  # as the file states it, if it does
    inverted: bool = False  # 0 is white
    profile: bytes | None = None
    orientation: int = 1

    @property
    def upright_size(self) -> Size:
        return self.size[::-1] if self.orientation > 4 else self.size

    def stored(self, box: Box) -> Box:
        """Where a box on the upright image lies among the stored pixels."""
        x, y, width, height = box
        if self.orientation > 4:
            x, y, width, height = y, x, height, width
        if self.orientation in (2, 3, 7, 8):
            x = self.size[0] - x - width
        if self.orientation in (3, 4, 6, 7):
            y = self.size[1] - y - height
        return Box(x, y, width, height)


def open_source(path: Path) -> pyvips.Source:
    """By descriptor, since libvips reads brackets in a file's name as options."""
    with path.open("rb") as file:
        return pyvips.Source.new_from_descriptor(file.fileno())


def cut(image: pyvips.Image, meaning: Meaning, box: Box | None) -> tuple[pyvips.Image, Meaning]:
    """The samples, which may be reduced already, under a box on the upright, full-size image."""
    if box is None:
        return image, meaning
    stored = meaning.stored(box)
    x, y, right, bottom = stored.scaled(meaning.size, (image.width, image.height)).edges
    x, y = min(x, image.width - 1), min(y, image.height - 1)
    part = image.crop(x, y, min(right, image.width) - x, min(bottom, image.height) - y)
    return part, replace(meaning, size=(stored.width, stored.height))


def shrink_factor(size: tuple[int, int], side: int) -> int:
    return max(1, min(max(size) // (MIN_OVERSAMPLING * side), *size))


def shrink(image: pyvips.Image, factor: int, space: str) -> pyvips.Image:
    """Average blocks of pixels, into memory. A transparent pixel's colour does not count."""
    colours = COLOUR_BANDS[space]
    if factor > 1 and image.bands > colours:
        alpha = image[colours].cast("float")
        mean = (image[:colours] * alpha).bandjoin(alpha).shrink(factor, factor, ceil=True)
        image = (mean[:colours] / mean[colours]).bandjoin(mean[colours])
    elif factor > 1:
        image = image.shrink(factor, factor, ceil=True)
    # Without `copy`, an image made from an array would go on pointing at it after it is freed.
    return image.copy().copy_memory()


def render(image: pyvips.Image, meaning: Meaning, side: int, box: Box | None = None) -> Image.Image:
    """Samples of any depth and colour space, which `shrink` may have reduced already."""
    image, meaning = cut(image, meaning, box)
    if meaning.bits != 8 or image.format != "uchar" or meaning.inverted:
        image = _full_range(image, meaning, side)
    return render_full_range(image, meaning, side)


def render_full_range(image: pyvips.Image, meaning: Meaning, side: int) -> Image.Image:
    """Samples that use all of 8 or 16 bits."""
    space = meaning.space
    if image.format == "ushort":
        space = {"b-w": "grey16", "srgb": "rgb16"}.get(space, space)
    image = image.copy(interpretation=space)
    if space == "lab":
        image = _from_lab(image)
    elif meaning.profile:
        image.set_type(pyvips.GValue.blob_type, "icc-profile-data", meaning.profile)
    image.set_type(pyvips.GValue.gint_type, "orientation", meaning.orientation)
    scale = min(1, side / max(meaning.size))
    width, height = (max(1, int(length * scale + 0.5)) for length in meaning.size)
    small = image.thumbnail_image(width, height=height, size="force", no_rotate=True)
    return as_srgb(small.copy_memory().autorot())


def as_srgb(image: pyvips.Image) -> Image.Image:
    """With its colour profile applied, and transparency as white."""
    if image.get_typeof("icc-profile-data"):
        image = image.icc_transform("srgb", embedded=True, intent="relative")
    if (image.interpretation, image.bands, image.format) != ("srgb", 3, "uchar"):
        image = image.colourspace("srgb")
        image = (image.flatten(background=255) if image.hasalpha() else image)[:3].cast("uchar")
    return Image.frombytes("RGB", (image.width, image.height), image.write_to_memory())


def _full_range(image: pyvips.Image, meaning: Meaning, side: int) -> pyvips.Image:
    """Unsigned samples of 8 or 16 bits, from black at 0 to white at the top of the range."""
    # Averages do not overshoot as other filters do, so the brightest still tells the depth.
    image = shrink(image, shrink_factor((image.width, image.height), side), meaning.space)
    colours = COLOUR_BANDS[meaning.space]
    shares = image[:colours] / _white(image[:colours], meaning)
    shares = 1 - shares if meaning.inverted else shares
    if image.bands > colours:
        shares = shares.bandjoin(image[colours] / _white(image[colours], meaning))
    top, sample = (65535, "ushort") if meaning.bits > 8 else (255, "uchar")
    return (shares * top + 0.49).cast(sample)


def _white(image: pyvips.Image, meaning: Meaning) -> int:
    """The value of full brightness."""
    if not meaning.bits:
        brightest = image.max()
        return next((white for white in (1, 255) if brightest < 2 * white), 65535)
    if meaning.bits < 15 or meaning.space in ("cmyk", "lab"):
        return 2**meaning.bits - 1
    brightest = image.max()
    if meaning.max_value >= max(brightest, 255):
        return 2 ** meaning.max_value.bit_length() - 1
    # No scan is all but black, so wide samples that all fit in fewer bits hold only those.
    depth = next((depth for depth in DEPTHS if brightest < 2**depth), meaning.bits)
    return 2 ** min(depth, meaning.bits) - 1


def _from_lab(image: pyvips.Image) -> pyvips.Image:
    """From unsigned samples, in which the middle of the range is neutral."""
    unit, white = (1, 255) if image.format == "uchar" else (256, 65535)
    lab = image[:3] * [100 / white, 1 / unit, 1 / unit] - [0, 128, 128]
    srgb = lab.copy(interpretation="lab").icc_export(output_profile="srgb", intent="relative")
    return srgb.bandjoin((image[3] / unit).cast("uchar")) if image.bands > 3 else srgb
