"""Settings for the classical zero-shot methods. A list is a grid, searched on validation."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, PositiveFloat, PositiveInt

from zice.config.models import Majority, Method, Prototypical, Tree

Value = TypeVar("Value")
Grid = Annotated[list[Value], Field(min_length=1)]

Direction = Literal["encoder", "decoder"]
Loss = Literal["one_vs_other", "crammer_singer", "structured"]
Spaces = Literal["v", "a", "l", "v+a", "a+l", "v+l", "v+a+l"]


class Classical(Method):
    centre: Grid[bool] = Field(default=[True])


class Eszsl(Classical):
    method: Literal["eszsl"] = "eszsl"
    feature_penalty: Grid[PositiveFloat] = Field(default=[0.01, 0.1, 1, 10, 100, 1000])
    class_penalty: Grid[PositiveFloat] = Field(default=[0.001, 0.01, 0.1, 1, 10, 100])


class Sae(Classical):
    method: Literal["sae"] = "sae"
    direction: Grid[Direction] = Field(default=["encoder", "decoder"])
    encoder_weight: Grid[PositiveFloat] = Field(default=[0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000])


class Sync(Classical):
    method: Literal["sync"] = "sync"
    loss: Loss = "one_vs_other"
    penalty: Grid[PositiveFloat] = Field(default=[1e-2, 1e-3, 1e-4, 1e-5])
    sharpness: Grid[PositiveFloat] = Field(default=[0.03125, 0.125, 0.5, 2, 8])
    iterations: PositiveInt = 30


class Cdl(Classical):
    method: Literal["cdl"] = "cdl"
    spaces: Grid[Spaces] = Field(default=["v", "a", "l", "v+a", "a+l", "v+l", "v+a+l"])
    semantic_weight: Grid[PositiveFloat] = Field(default=[0.01, 0.1, 1])
    unseen_weight: Grid[PositiveFloat] = Field(default=[0.1])
    image_weight: Grid[PositiveFloat] = Field(default=[1])
    code_penalty: Grid[PositiveFloat] = Field(default=[0.01, 0.1])
    iterations: Grid[PositiveInt] = Field(default=[1, 3, 10])
    most_atoms: PositiveInt = 400


AnyMethod = Majority | Prototypical | Tree | Eszsl | Sae | Sync | Cdl

CLASSICAL_MODELS: dict[str, dict[str, Any]] = {
    name: {"method": name, "encoder": "dinov2"} for name in ("sae", "sync", "cdl", "eszsl")
}
