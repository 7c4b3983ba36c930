"""Inputs for the benchmarks."""

import random
from itertools import cycle, islice

import numpy as np
import pandas as pd

from benchmarks.measure import Bench
from zice.arrays import Floats, Ints
from zice.demo.collection import demo_lineages
from zice.demo.drawing import Traits, draw_animal, seeded
from zice.ranks import LEVELS


def plates(bench: Bench, count: int) -> list[str]:
    """A random draw of the real plates; without those, of the demo's drawings."""
    if real := sorted(map(str, bench.data.glob("plates/*/*.jpg"))):
        return random.Random(count).sample(real, count)
    paths = [str(bench.scratch / f"drawn{number}.jpg") for number in range(count)]
    for path, lineage in zip(paths, islice(cycle(demo_lineages()), count), strict=True):
        draw_animal(Traits.of(lineage), (255, 255, 255), seeded(path)).save(path)
    return paths


def random_tree(species: int) -> Ints:
    """(species, levels) codes, with about as many taxa at each rank as animals have."""
    generator, codes = np.random.default_rng(species), [np.arange(species)]
    for power in (0.93, 0.8, 0.62, 0.46, 0.33):
        parents = np.sort(generator.integers(int(species**power), size=codes[0].max() + 1))
        codes.insert(0, np.unique(parents, return_inverse=True)[1][codes[0]])
    return np.column_stack(codes)


def named(codes: Ints) -> pd.DataFrame:
    table = pd.DataFrame(codes, columns=LEVELS).astype("str")
    return table.apply(lambda column: column.name.capitalize() + column).assign(kingdom="Animalia")


def inherited(codes: Ints, width: int) -> Floats:
    """A generated feature for each species, in which relatives resemble each other."""
    generator = np.random.default_rng(width)
    return (
        sum(
            generator.standard_normal((taxa.max() + 1, width), np.float32)[taxa] for taxa in codes.T
        )
        / 6
    )


def noisy(means: Floats, seed: int, noise: float = 2) -> Floats:
    return means + noise * np.random.default_rng(seed).standard_normal(means.shape, np.float32)
