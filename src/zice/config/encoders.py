"""Settings for image encoders."""

from string import Formatter
from typing import Literal

from pydantic import PositiveInt, field_validator

from zice.config.base import Settings


class Encoder(Settings):
    model: str
    """A Hugging Face repository, perhaps with `@REVISION`, or a local folder."""
    library: Literal["timm", "transformers", "open_clip"] = "timm"
    """Or transformers, open_clip."""
    view: Literal["whole", "crops", "native"] = "whole"
    """`whole` trims the margins and keeps the aspect ratio, `crops` takes the paper's ten, and
    `native` is the model's own resizing and cropping.
    """
    patches: PositiveInt = 144
    """The size of the whole view, for timm's vision transformers."""
    precision: Literal["auto", "float32", "bfloat16", "int8"] = "auto"
    """On a CPU, `auto` is int8 for SigLIP, and else bfloat16 where the CPU has it. On a GPU it is
    float16. Or float32, bfloat16.
    """
    whiten_paper: bool = True
    """Make the paper white in the whole view."""
    head: bool = False
    """Keep the model's last linear layer."""
    prompt: str = "an illustration of {english} ({latin})"
    """How an open_clip model is told a name. `{lineage}` is the ranks in a row."""

    @field_validator("prompt")
    @classmethod
    def _names_a_taxon(cls, prompt: str) -> str:
        fields = {field for _, field, _, _ in Formatter().parse(prompt) if field is not None}
        if fields - {"english", "latin", "lineage"} or not fields & {"latin", "lineage"}:
            raise ValueError("it needs {latin} or {lineage}, and may also hold {english}")
        return prompt

    @property
    def reads_names(self) -> bool:
        return self.library == "open_clip"


DEFAULT_ENCODERS = {
    "inception": Encoder(model="timm/inception_v3.tv_in1k", view="crops"),
    "image_text": Encoder(
        model="timm/ViT-B-16-SigLIP2@eee10eff6dd8cabae2d7f379d4e8cfcd352030aa", library="open_clip"
    ),
    "dinov2": Encoder(model="timm/vit_base_patch14_reg4_dinov2.lvd142m"),
    "fast": Encoder(model="timm/vit_small_patch14_reg4_dinov2.lvd142m", patches=121),
}
