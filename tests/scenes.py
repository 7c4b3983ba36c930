"""Drawn pages whose figures and text are known."""

import random

import numpy as np
from PIL import Image, ImageDraw

from benchmarks import composing
from zice.images.boxes import Box
from zice.pages.page import Page

SENTENCE = "the young of this common species are found among leaves by the river during winter"
PROSE = " ".join(random.Random(0).choices(SENTENCE.split(), k=3000))


def blob(width, height, colour=(150, 80, 40)):
    """A mottled oval on white, which fills its image."""
    noise = np.random.default_rng(width).integers(-35, 35, (height // 6 + 1, width // 6 + 1, 3))
    skin = Image.fromarray(np.uint8((noise + colour).clip(0, 255))).resize((width, height))
    mask = Image.new("L", (width, height))
    ImageDraw.Draw(mask).ellipse((0, 0, width - 1, height - 1), 255)
    return Image.composite(skin, Image.new("RGB", skin.size, "white"), mask)


def with_blobs(boxes, size=(800, 1000), colours=None):
    page = Image.new("RGB", size, "white")
    for number, box in enumerate(map(Box._make, boxes)):
        figure = blob(box.width, box.height, *([colours[number]] if colours else []))
        page.paste(figure, box[:2], figure.convert("L").point(lambda value: 255 * (value < 250)))
    return page


def printed(image, text, place, size=30, colour=composing.INK):
    image = image.copy()
    ImageDraw.Draw(image).text(place, text, colour, composing.font(size), "mm")
    return image


def as_page(image, folder):
    image.save(folder / "page.png", compress_level=1)
    return Page(str(folder / "page.png"))


def overlap(first, second):
    """Intersection over union."""
    first, second = Box(*first), Box(*second)
    shared = first.shared_with(second)
    return shared.area / (first.area + second.area - shared.area) if shared else 0
