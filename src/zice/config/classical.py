"""Settings for the classical zero-shot methods. A list is a grid, searched on validation."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from zice.config.models import Majority, Method, NamesOnly, Prototypical, Tree

type Grid[Value] = Annotated[list[Value], Field(min_length=1)]

Direction = Literal["encoder", "decoder"]
Loss = Literal["one_vs_other", "crammer_singer", "structured"]
Spaces = Literal["v", "a", "l", "v+a", "a+l", "v+l", "v+a+l"]


class Classical(Method):
    centre: Grid[bool] = Field(default=[True])
    """Take the training mean off the features."""

    @property
    def module(self) -> str:
        return f"zice.models.classical.{self.method}"


class Eszsl(Classical):
    method: Literal["eszsl"] = "eszsl"
    feature_penalty: Grid[PositiveFloat] = Field(default=[0.01, 0.1, 1, 10, 100, 1000])
    class_penalty: Grid[PositiveFloat] = Field(default=[0.001, 0.01, 0.1, 1, 10, 100])


class Sae(Classical):
    method: Literal["sae"] = "sae"
    direction: Grid[Direction] = Field(default=["encoder", "decoder"])
    """Compare among class vectors, or among image features."""
    encoder_weight: Grid[PositiveFloat] = Field(default=[0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000])
    """The paper's lambda."""


class Sync(Classical):
    method: Literal["sync"] = "sync"
    loss: Loss = "one_vs_other"
    """Or crammer_singer, structured."""
    penalty: Grid[PositiveFloat] = Field(default=[1e-2, 1e-3, 1e-4, 1e-5])
    sharpness: Grid[PositiveFloat] = Field(default=[0.03125, 0.125, 0.5, 2, 8])
    """Higher values borrow from fewer classes."""
    iterations: PositiveInt = 30
    """Of L-BFGS, for each penalty."""


class Cdl(Classical):
    method: Literal["cdl"] = "cdl"
    spaces: Grid[Spaces] = Field(default=["v", "a", "l", "v+a", "a+l", "v+l", "v+a+l"])
    """Visual, attribute and latent."""
    semantic_weight: Grid[PositiveFloat] = Field(default=[0.01, 0.1, 1])
    """Lambda."""
    unseen_weight: Grid[PositiveFloat] = Field(default=[0.1])
    """Alpha."""
    image_weight: Grid[PositiveFloat] = Field(default=[1])
    """Beta."""
    code_penalty: Grid[PositiveFloat] = Field(default=[0.01, 0.1])
    """Gamma."""
    iterations: Grid[PositiveInt] = Field(default=[1, 3, 10])
    most_atoms: PositiveInt = 400
    """One atom for each seen class, up to this many."""


AnyMethod = Majority | NamesOnly | Prototypical | Tree | Eszsl | Sae | Sync | Cdl

CLASSICAL_MODELS: dict[str, AnyMethod] = {
    "sae": Sae(encoder="image_text"),
    "sync": Sync(encoder="image_text"),
    "cdl": Cdl(encoder="image_text"),
    "eszsl": Eszsl(encoder="image_text"),
}
