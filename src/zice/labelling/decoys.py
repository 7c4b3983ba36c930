"""Drawn plants and pages of text: what an archive holds besides animals."""

import string

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from zice.arrays import Floats

SIZE = (600, 800)
DECOYS = 64


def draw_decoy(number: int) -> Image.Image:
    random = np.random.default_rng(number)
    page = Image.new("RGB", SIZE, tuple(int(255 - tone * random.random()) for tone in (10, 20, 45)))
    if number % 8:
        _Plant(page, random).grow(np.array([random.uniform(200, 400), 770]), -np.pi / 2, 0)
        page = page.rotate(random.choice([0, 0, 90, 180]), expand=True)
    else:
        _write(page, random)
    page = page.filter(ImageFilter.GaussianBlur(random.uniform(0.5, 1.3)))
    # A third are engravings.
    return page.convert("L").convert("RGB") if number % 3 == 0 else page


def _write(page: Image.Image, random: np.random.Generator) -> None:
    size = int(random.choice([11, 14, 20, 34]))
    letters = list(string.ascii_lowercase + "aeeiou      ")
    lines = (
        "".join(random.choice(letters, 1050 // size))
        for _ in range(random.integers(250, 560) // size)
    )
    ImageDraw.Draw(page).multiline_text((45, 50), "\n".join(lines), "black", font_size=size)


class _Plant:
    def __init__(self, page: Image.Image, random: np.random.Generator) -> None:
        self.pen, self.random = ImageDraw.Draw(page), random
        self.green = random.uniform([70, 110, 40], [170, 190, 120])
        self.bloom = random.uniform([190, 40, 40], [255, 230, 220])
        self.length, self.width = random.uniform(45, 170), random.uniform(0.06, 0.36)
        self.forks, self.petals = random.integers(3), random.choice([0, 0, 5, 6, 14])

    def grow(self, start: Floats, angle: float, depth: int) -> None:
        stem, angles = self._curve(start, angle, 520 / 1.8**depth)
        self.pen.line(list(map(tuple, stem)), (85, 80, 45), 7 - 2 * depth, "curve")
        for turn, node in enumerate(range(5, len(stem), int(2 + depth + self.length / 50))):
            side = angles[node] + (-1) ** turn * self.random.uniform(0.5, 1.2)
            if depth < self.forks and self.random.random() < 0.45:
                self.grow(stem[node], side, depth + 1)
            else:
                self._blade(stem[node], side, self.length, self.width, self.green)
        for around in np.linspace(0, 2 * np.pi, self.petals, endpoint=False):
            self._blade(stem[-1], around, 65 - 17 * depth, 1.6 / self.petals, self.bloom)

    def _curve(self, start: Floats, angle: float, length: float) -> tuple[Floats, Floats]:
        angles = angle + np.linspace(0, self.random.normal(0, 0.5), 24)
        steps = np.column_stack([np.cos(angles), np.sin(angles)]) * length / len(angles)
        return start + steps.cumsum(axis=0), angles

    def _blade(
        self, start: Floats, angle: float, length: float, width: float, colour: Floats
    ) -> None:
        rib, angles = self._curve(start, angle, length * self.random.uniform(0.7, 1.1))
        breadth = length * width * np.sin(np.pi * np.linspace(0, 1, len(rib)) ** 0.8)
        across = np.column_stack([-np.sin(angles), np.cos(angles)]) * breadth[:, None]
        dark = tuple(int(part * 0.5) for part in colour)
        for edge in (rib + across, rib - across):
            shade = tuple(int(part) for part in colour * self.random.uniform(0.75, 1))
            self.pen.polygon(list(map(tuple, [*edge, *rib[::-1]])), shade, dark)
            for vein in range(2, len(rib) - 4, 3):
                self.pen.line([tuple(rib[vein]), tuple(edge[vein + 3])], dark)
