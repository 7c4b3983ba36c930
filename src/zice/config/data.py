"""Settings for what goes into a dataset."""

from pydantic import Field, PositiveInt

from zice.config.base import InputPath, Settings, Share


class Collection(Settings):
    path: InputPath | None = None
    root: InputPath | None = None


class Illustrations(Collection):
    decisions: list[InputPath] = []


class Verification(Collection):
    source: str | None = None


class Taxonomy(Settings):
    backbone: InputPath | None = None
    corrections: InputPath | None = None
    follow_synonyms: bool = True


class Text(Settings):
    vectors: InputPath | None = None
    folder: InputPath | None = None
    exclude: list[str] = []
    dimensions: PositiveInt = 300
    epochs: PositiveInt = 10
    min_count: PositiveInt = 1


class Split(Settings):
    seeds: list[int] = Field(default=[0, 1, 2, 3, 4], min_length=1)
    seen_share: Share = 0.2
