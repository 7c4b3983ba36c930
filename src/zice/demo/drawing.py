"""Draw imaginary animals whose traits are inherited along the taxonomy."""

import colorsys
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter

SIDE = 448
# How far a trait drifts at each level, from phylum to species.
BODY_PLAN = (1.0, 0.7, 0.5, 0.2, 0.1, 0.05)
MARKINGS = (0.2, 0.3, 0.5, 0.7, 0.5, 0.35)


def seeded(*keys: object) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(repr(keys).encode()))


@dataclass(frozen=True)
class Traits:
    """An animal's traits, from 0 to 1: six for its body plan, then its markings."""

    slender: float
    lobes: float
    ragged: float
    limbs: float
    reach: float
    wings: float
    hue: float
    wing_hue: float
    shade: float
    stripes: float
    spots: float

    @classmethod
    def of(cls, lineage: Sequence[str]) -> Self:
        count = len(fields(cls))
        drift = np.column_stack([BODY_PLAN] * 6 + [MARKINGS] * (count - 6))
        steps = [seeded(*lineage[: level + 1]).normal(size=count) for level in range(len(lineage))]
        return cls(*(1 / (1 + np.exp(-1.5 * (drift * steps).sum(axis=0)))))


def draw_animal(
    traits: Traits, ground: tuple[int, int, int], random: np.random.Generator
) -> Image.Image:
    """Draw one animal with these traits, in a random pose."""
    animal = Image.new("RGBA", (SIDE, SIDE))
    pen, centre = ImageDraw.Draw(animal), np.full(2, SIDE / 2)
    radii = np.array([130, 120 - 85 * traits.slender]) * random.uniform(0.88, 1.08, 2)

    def point(angle: float, reach: float = 1) -> tuple[float, ...]:
        return tuple(centre + radii * reach * [np.cos(angle), np.sin(angle)])

    if traits.wings > 0.5:
        for side in (-1, 1):
            tips = [
                np.add(centre, [x, side * random.uniform(150, 200) * traits.wings])
                for x in (-90, 70)
            ]
            pen.polygon(
                [tuple(centre), *map(tuple, tips)], _colour(traits.wing_hue, 0.9), "black", 2
            )
    for angle in np.linspace(0, 2 * np.pi, int(14 * traits.limbs), endpoint=False):
        knee, foot = angle + random.normal(0, 0.12, 2).cumsum()
        joints = [
            point(angle, 0.5),
            point(knee, 1.1 + traits.reach / 4),
            point(foot, 1.2 + traits.reach / 2),
        ]
        pen.line(joints, "black", int(12 - 9 * traits.reach), "curve")

    angles = np.linspace(0, 2 * np.pi, 180)
    waves = 0.3 * traits.ragged * np.cos(int(2 + 8 * traits.lobes) * angles + random.normal(0, 0.3))
    outline = [point(angle, 0.9 + wave) for angle, wave in zip(angles, waves, strict=True)]
    body = Image.new("L", animal.size)
    ImageDraw.Draw(body).polygon(outline, 255)
    animal.paste(_coat(traits, random), mask=body)
    pen.line(outline, "black", 3)
    pen.circle(point(0, 0.6), 9, "white", "black", 4)

    animal = animal.rotate(random.uniform(-20, 20), Image.Resampling.BICUBIC)
    grain = Image.fromarray(random.integers(235, 256, (SIDE // 8, SIDE // 8), np.uint8))
    page = Image.new("RGB", animal.size, ground)
    page.paste(animal, mask=animal)
    page = ImageChops.multiply(
        page, grain.resize(page.size, Image.Resampling.BICUBIC).convert("RGB")
    )
    return page.filter(ImageFilter.SMOOTH)


def _coat(traits: Traits, random: np.random.Generator) -> Image.Image:
    coat = Image.new("RGB", (SIDE, SIDE), _colour(traits.hue, 0.45 + traits.shade / 2))
    pen = ImageDraw.Draw(coat)
    for x in np.linspace(70, SIDE - 70, int(max(0, traits.stripes - 0.35) * 24)):
        pen.line([x + random.normal(0, 8), 0, x + random.normal(0, 8), SIDE], (30, 25, 20), 7)
    for spot in random.uniform(80, SIDE - 80, (int(max(0, traits.spots - 0.35) * 120), 2)):
        pen.circle(tuple(spot), random.uniform(5, 9), "white")
    return coat


def _colour(hue: float, value: float) -> tuple[int, ...]:
    return tuple(int(255 * part) for part in colorsys.hsv_to_rgb(hue, 0.7, value))
