"""Pages as archives hold them, composed from single plates."""

import gzip
import random
import textwrap
from functools import cache
from pathlib import Path

import numpy as np
from matplotlib import font_manager
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

PAGE, LEAF = (1400, 2100), (2600, 3400)
PAPERS = [(255, 255, 255), (244, 236, 214), (232, 220, 190)]
INK = (40, 35, 30)
PATCHES = ["#00a0e0", "#00a050", "#f0e000", "#e02020", "#e00080", "#ffffff", "#808080"]


@cache
def font(size: int, style: str = "normal") -> ImageFont.FreeTypeFont:
    family = font_manager.FontProperties(family="STIXGeneral", style=style)
    return ImageFont.truetype(font_manager.findfont(family), size)


def read_prose(data: Path) -> str:
    with gzip.open(min((data / "text").glob("*.gz")), "rt") as book:
        return " ".join(book.read().split())[20_000:400_000]


def on_paper(page: Image.Image, generator: random.Random) -> Image.Image:
    """A page that was set on white, as if it were printed on old paper and scanned."""
    tone = generator.choice(PAPERS)
    toned = page.point([round(value * level / 255) for level in tone for value in range(256)])
    return toned.filter(ImageFilter.GaussianBlur(0.6))


def fitted(plate: Image.Image, width: float, height: float) -> Image.Image:
    scale = min(width / plate.width, height / plate.height)
    return plate.resize((round(plate.width * scale), round(plate.height * scale)), Image.LANCZOS)


def text_page(
    prose: str, generator: random.Random, plate: Image.Image | None = None
) -> Image.Image:
    """With a plate, the text makes room for it."""
    page, size = Image.new("RGB", PAGE, "white"), generator.choice([28, 32, 38])
    top = bottom = 0
    if plate:
        figure = fitted(plate, generator.randint(500, 900), 800)
        top = generator.randint(300, PAGE[1] - figure.height - 300)
        bottom = top + figure.height
        page.paste(figure, ((PAGE[0] - figure.width) // 2, top))
    start = generator.randrange(len(prose) - 6000)
    lines = iter(textwrap.wrap(prose[start : start + 6000], round(2600 / size)))
    for y in range(150, PAGE[1] - 150, round(1.3 * size)):
        if not top - 2 * size < y < bottom + size:
            ImageDraw.Draw(page).text((130, y), next(lines, ""), INK, font(size))
    return on_paper(page, generator)


def leaf(plate: Image.Image, caption: str, generator: random.Random) -> Image.Image:
    """On a quarto leaf that was scanned at 300 dpi, with the paper's grain."""
    size = LEAF if plate.height > plate.width else LEAF[::-1]
    tone = generator.choice(PAPERS)
    toned = plate.point([round(value * level / 255) for level in tone for value in range(256)])
    figure = fitted(toned, *(0.85 * side for side in size))
    page = Image.new("RGB", size, tone)
    page.paste(figure, ((page.width - figure.width) // 2, (page.height - figure.height) // 2))
    ImageDraw.Draw(page).text((size[0] / 2, 0.965 * size[1]), caption, INK, font(56), "mm")
    return ImageChops.subtract(page, _grain(size))


@cache
def _grain(size: tuple[int, int]) -> Image.Image:
    levels = np.random.default_rng(0).integers(0, 8, size[::-1], np.uint8)
    return Image.fromarray(levels).convert("RGB")


def on_bed(plate: Image.Image, generator: random.Random) -> Image.Image:
    """A little askew on a dark bed, beside a colour bar."""
    bed = Image.new("RGB", (1600, 1600), (generator.randint(10, 50),) * 3)
    leaf = fitted(plate, *[generator.randint(900, 1250)] * 2).convert("RGBA")
    leaf = leaf.rotate(generator.uniform(-1.5, 1.5), Image.BICUBIC, expand=True)
    bed.paste(leaf, (generator.randint(60, 250), generator.randint(40, 100)), leaf)
    for number, colour in enumerate(PATCHES):
        ImageDraw.Draw(bed).rectangle((300 + 90 * number, 1460, 390 + 90 * number, 1540), colour)
    return bed


def captioned(plate: Image.Image, caption: str, generator: random.Random) -> Image.Image:
    """In capitals or in italics, under the plate."""
    figure = fitted(plate, 1200, 1200)
    page = Image.new("RGB", (1400, figure.height + 340), "white")
    page.paste(figure, ((page.width - figure.width) // 2, 110))
    text, style = generator.choice([(caption.upper(), "normal"), (caption, "italic")])
    draw, size = ImageDraw.Draw(page), generator.randint(22, 40)
    draw.text((700, figure.height + 200), f"{text}.", INK, font(size, style), "mm")
    draw.text((1200, 40), f"Pl. {generator.randint(1, 99)}", INK, font(22))
    return on_paper(page, generator)


def overprinted(plate: Image.Image, name: str) -> Image.Image:
    """With the name in a strip under the plate, as large as it fits."""
    size = round(min(plate.width / 10, 1.9 * plate.width / len(name)))
    page = Image.new(
        "RGB", (plate.width, plate.height + 2 * size), plate.getpixel((0, plate.height - 1))
    )
    page.paste(plate)
    ink = INK if sum(page.getpixel((0, page.height - 1))) > 300 else "white"
    ImageDraw.Draw(page).text((page.width / 2, plate.height + size), name, ink, font(size), "mm")
    return page


def sideways(page: Image.Image, generator: random.Random) -> Image.Image:
    return page.rotate(generator.choice([90, 270]), expand=True)


def sheet(plates: list[Image.Image], names: list[str], generator: random.Random) -> Image.Image:
    """Numbered figures in rows, with their key at the foot."""
    page, columns = Image.new("RGB", PAGE, "white"), 2 + (len(plates) > 8) + (len(plates) > 15)
    draw, rows = ImageDraw.Draw(page), -(-len(plates) // columns)
    width, height = 1240 / columns, 1650 / rows
    for number, plate in enumerate(plates):
        scale = generator.uniform(0.65, 0.92)
        figure = fitted(plate, scale * width, scale * (height - 40))
        x, y = 80 + width * (number % columns + 0.5), 80 + height * (number // columns + 0.5)
        page.paste(figure, (round(x - figure.width / 2), round(y - figure.height / 2)))
        draw.text((x, y + figure.height / 2 + 22), str(number + 1), INK, font(24), "mm")
    key = "  ".join(f"{number}. {name}." for number, name in enumerate(names, 1))
    draw.text((90, 1790), "\n".join(textwrap.wrap(key, 105)), INK, font(25, "italic"), spacing=10)
    return on_paper(page, generator)
