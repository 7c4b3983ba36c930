"""Settings for the attribute sets, CUB and AWA2, and for the captioner."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from zice.config.base import InputPath, Settings, Slug
from zice.config.classical import Cdl, Eszsl, Sae, Sync
from zice.config.live import Address
from zice.config.models import EmbeddingName, Prototypical

CAPTIONER = "captioner"
"""As an encoder's `model`: the CNN that the captioner trains."""

RES101 = "res101"
"""As one of `benchmark.features`: Xian et al.'s file, beside their proposed split."""

DatasetName = Literal["cub", "awa2"]
SplitName = Literal["proposed", "standard", "random"]
Joined = Annotated[str, Field(pattern=r"^[\w-]+(\+[\w-]+)*$")]
"""The name of some features, or `A+B` for several side by side, each at unit length."""

AttributeSetMethod = Annotated[
    Eszsl | Sae | Sync | Cdl | Prototypical, Field(discriminator="method")
]

EITHER = [False, True]
METHODS: dict[str, AttributeSetMethod] = {
    "eszsl": Eszsl(centre=EITHER),
    "sae_encoder": Sae(centre=EITHER, direction=["encoder"]),
    "sae_decoder": Sae(centre=EITHER, direction=["decoder"]),
    "sync_ovo": Sync(centre=EITHER),
    "sync_cs": Sync(centre=EITHER, loss="crammer_singer"),
    "sync_struct": Sync(centre=EITHER, loss="structured"),
    "cdl": Cdl(centre=EITHER),
}


class Captioner(Settings):
    model: str = "timm/resnet152.tv_in1k"
    """The CNN to start from: on Hugging Face, or a timm folder."""
    dimensions: PositiveInt = 256
    """Of the linear layer and the LSTM."""
    frozen_stages: int = Field(default=0, ge=0, le=4)
    """Of a ResNet's four. Three suits a CPU."""
    augment: bool = True
    """Random crops and mirrors. With false, frozen stages are computed only once."""
    epochs: PositiveInt = 20
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 3e-3
    """Of the linear layer and the LSTM."""
    trunk_learning_rate: PositiveFloat = 3e-5
    seed: int = 0


class Supervision(Settings):
    level: Literal["class", "image"] = "class"
    """Or image (CUB only): present if any annotator marked it."""
    threshold: NonNegativeFloat = 0
    """For `class`: absent where the class's value is from 0 to this."""


class Archives(Settings):
    cub: Address = "https://data.caltech.edu/records/65de6-vp158/files/CUB_200_2011.tgz"
    awa2: Address = "https://cvml.ista.ac.at/AwA2/AwA2-data.zip"
    proposed: Address = "https://datasets.d2.mpi-inf.mpg.de/xian/xlsa17.zip"
    standard: Address = "https://datasets.d2.mpi-inf.mpg.de/xian/standard_split.zip"


class AttributeStudy(Settings):
    dataset: DatasetName | None = None
    """Either cub or awa2."""
    folder: InputPath | None = None
    """Holds CUB_200_2011/ and attributes.txt, or Animals_with_Attributes2/."""
    proposed: InputPath | None = None
    """Holds Xian et al.'s att_splits.mat, and perhaps res101.mat."""
    standard: InputPath | None = None
    """Holds the standard split's testclasses.txt."""
    archives: Archives = Archives()
    """Where a folder above is downloaded from, if it is null and needed."""
    splits: list[SplitName] = Field(default=["proposed"], min_length=1)
    """Also standard and random. The first is the main one."""
    seed: int = 0
    """Draws the random split, and validation classes where a split names none."""
    features: list[Joined] = Field(default=[RES101], min_length=1)
    """res101, or names from `encoders` or `ready_features`. A+B joins two."""
    ready_features: dict[Slug, InputPath] = Field(default={})
    """NAME: a file in the format of res101.mat."""
    sources: list[EmbeddingName] = Field(default=["attributes"], min_length=1)
    """Class vectors: attributes, or names from `class_vectors`."""
    attribute_power: PositiveFloat = 1
    """Attribute values are raised to this power. The standard protocol has 1."""
    class_vectors: dict[EmbeddingName, InputPath] = Field(default={})
    """hierarchy, text, photographs or names: a table of `name` and numbers."""
    supervision: Supervision = Supervision()
    """What the captioner is told."""
    methods: dict[Slug, AttributeSetMethod] = Field(default=METHODS, min_length=1)
    """As in `models`, but each runs on every entry of `features`. Giving any replaces them all, so
    a deleted line drops its method. To drop one from another file, set it to null.
    """

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.supervision.level == "image" and self.dataset == "awa2":
            raise ValueError("AWA2 has no attributes for single images; use `level: class`")
        if missing := set(self.sources) - {"attributes", *self.class_vectors}:
            raise ValueError(f"give a table for the source `{min(missing)}` in `class_vectors`")
        for name in ("splits", "features", "sources"):
            if len(set(getattr(self, name))) < len(getattr(self, name)):
                raise ValueError(f"`{name}` lists an entry twice")
        for name, method in self.methods.items():
            if isinstance(method, Prototypical) and method.training.tuned and self.dataset:
                raise ValueError(
                    f"`methods.{name}` needs `training: {{tuned: false}}`, "
                    "since only a collection has the target `tune`"
                )
        return self

    @property
    def encoded_features(self) -> list[str]:
        """The features that are computed from images."""
        names = dict.fromkeys(name for joined in self.features for name in joined.split("+"))
        return [name for name in names if name not in {RES101, *self.ready_features}]

    @property
    def cdl_iterations(self) -> int:
        """How many iterations Table 4 averages over, as in the paper."""
        return 100 if self.dataset == "cub" else 50


class VisenSettings(Settings):
    """Top-level settings; `Config` includes them."""

    benchmark: AttributeStudy = AttributeStudy()
    """Study an attribute benchmark instead of a collection. See workflow/configs/cub.yaml."""
    captioner: Captioner = Captioner()
    """VisEn's captioner. It is trained only if an encoder in use has `model: captioner`. That
    encoder gives the linear layer's output with `head: true`, and otherwise the trunk's.
    """

    @property
    def is_attribute_set(self) -> bool:
        return self.benchmark.dataset is not None
