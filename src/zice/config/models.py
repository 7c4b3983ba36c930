"""Settings for the models of a study."""

from typing import Any, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from zice.config.base import Settings, Share, Slug

EmbeddingName = Literal["hierarchy", "text", "photographs", "names", "attributes"]


class Training(Settings):
    seeds: PositiveInt = 5
    dimensions: PositiveInt = 1024
    ways: int = Field(default=50, ge=2)
    """Classes in an episode. An epoch has as many episodes as it takes to match the training
    plates.
    """
    learning_rate: PositiveFloat = 1e-4
    weight_decay: NonNegativeFloat = 1e-5
    plateau_epochs: PositiveInt = 10
    """Epochs without a better validation loss before the rate is halved."""
    patience: PositiveInt = 20
    """Such epochs before training stops."""
    max_epochs: PositiveInt = 300
    tuned: bool = False
    """Take the learning rate and weight decay from the target `tune`."""


class Method(Settings):
    """What every model has. `module` is where its `fit` is."""

    method: str
    """One of prototypical, tree, names, majority, eszsl, sae, sync and cdl."""
    encoder: Slug = "inception"
    """A name from `encoders`."""
    sources: list[EmbeddingName] = Field(default=["hierarchy"], min_length=1)
    """Any of hierarchy, text, photographs, and names. A tree whose encoder is not an open_clip
    model goes without names.
    """
    shuffle_labels: bool = False
    """A control, which should fall to chance."""

    @property
    def module(self) -> str:
        return f"zice.models.{self.method}.model"

    @property
    def seeds(self) -> int:
        """How many times to fit it: more than once only if chance plays a part."""
        return 1


class Majority(Method):
    method: Literal["majority"] = "majority"

    @property
    def module(self) -> str:
        return "zice.models.majority"


class NamesOnly(Method):
    method: Literal["names"] = "names"
    encoder: Slug = "image_text"
    sources: list[Literal["names"]] = Field(default=["names"], min_length=1)  # type: ignore[assignment]

    @property
    def module(self) -> str:
        return "zice.models.names"


class Prototypical(Method):
    method: Literal["prototypical"] = "prototypical"
    fusion: Literal["fused", "concatenated"] = "fused"
    """Or concatenated."""
    hierarchical_loss: bool = False
    training: Training = Training()
    """Any settings of `training`, for this model alone."""

    @property
    def seeds(self) -> int:
        return self.training.seeds

    def with_training(self, **changes: Any) -> Self:
        return self.model_copy(update={"training": self.training.model_copy(update=changes)})


class Tree(Method):
    method: Literal["tree"] = "tree"
    shrinkage: Share = Field(default=0.6, gt=0)
    """Of the within-family covariance towards the identity."""
    variances: list[PositiveFloat] = Field(default=[0.6] * 6, min_length=6, max_length=6)
    """Of each rank around its parent, from phylum to species."""
    align_photographs: bool = True
    """Map photographs towards plates, by the species that have both."""
    stacking: bool = True
    """Weigh the evidence out of fold. False scores by one cosine."""
    coarse_labels: bool = True
    """Learn from plates named only to a genus or above."""


def _network(*sources: EmbeddingName, **options: Any) -> Prototypical:
    return Prototypical(sources=list(sources), **options)


def _tree(*sources: EmbeddingName, encoder: str = "image_text", **options: Any) -> Tree:
    return Tree(encoder=encoder, sources=list(sources), **options)


ALL: tuple[EmbeddingName, ...] = ("hierarchy", "text", "photographs")
DEFAULT_MODELS: dict[str, Majority | NamesOnly | Prototypical | Tree] = {
    "paper": _network("hierarchy", "photographs", hierarchical_loss=True),
    "best": _tree(*ALL, "names"),
    "strict": _tree(*ALL),
    "names_only": NamesOnly(),
    "majority": Majority(),
    "hierarchy": _network("hierarchy"),
    "text": _network("text"),
    "photographs": _network("photographs"),
    "hierarchy_text": _network("hierarchy", "text"),
    "hierarchy_photographs": _network("hierarchy", "photographs"),
    "text_photographs": _network("text", "photographs"),
    "fused": _network(*ALL),
    "concatenated": _network(*ALL, fusion="concatenated"),
    "fused_hpl": _network(*ALL, hierarchical_loss=True),
    "tree_inception": _tree("hierarchy", encoder="inception", stacking=False),
    "tree_image_text": _tree("hierarchy", stacking=False),
    "tree_stacked": _tree("hierarchy"),
    "tree_photographs": _tree("hierarchy", "photographs", align_photographs=False),
    "tree_aligned": _tree("hierarchy", "photographs"),
}
