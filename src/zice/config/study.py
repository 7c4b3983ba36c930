"""Settings for the study as a whole."""

from pydantic import Field, PositiveFloat, PositiveInt

from zice.config.base import InputPath, Settings, Slug


class Study(Settings):
    in_depth: list[Slug] = []
    each_source: list[Slug] = ["best"]
    tsne_iterations: int = Field(default=1000, ge=250)
    tsne_perplexity: PositiveFloat = 30
    tuning_trials: PositiveInt = 20


class Labelling(Settings):
    scans: InputPath | None = None
    reliability: float = Field(default=0.9, gt=0, lt=1)
    top: PositiveInt = 5
    within: str | None = None
    candidates: InputPath | None = None


class Demo(Settings):
    seeds: PositiveInt = 2
    dimensions: PositiveInt = 256


class Plan(Settings):
    """The part of the settings that decides which runs one model gets."""

    split_seeds: list[int]
    in_depth: bool
    each_source: bool
    verification_source: str | None
