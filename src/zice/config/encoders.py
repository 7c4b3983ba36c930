"""Settings for image encoders."""

from typing import Literal

from pydantic import PositiveInt

from zice.config.base import Settings


class Encoder(Settings):
    model: str
    """A Hugging Face repository or a local folder."""
    library: Literal["timm", "transformers", "open_clip"] = "timm"
    """Or transformers, open_clip."""
    view: Literal["whole", "crops", "native"] = "whole"
    """`whole` trims the margins and keeps the aspect ratio, `crops` takes the paper's ten, and
    `native` is the model's own resizing and cropping.
    """
    patches: PositiveInt = 144
    """The size of the whole view, for timm's vision transformers."""
    precision: Literal["auto", "float32", "bfloat16", "int8"] = "auto"
    """`auto` is bfloat16 where the CPU has it, and float16 on a GPU. Or float32, bfloat16, int8."""
    whiten_paper: bool = True
    """Make the paper white in the whole view."""
    head: bool = False
    """Keep the model's last linear layer."""


DEFAULT_ENCODERS = {
    "inception": Encoder(model="timm/inception_v3.tv_in1k", view="crops"),
    "dinov2": Encoder(model="timm/vit_base_patch14_reg4_dinov2.lvd142m"),
    "fast": Encoder(model="timm/vit_small_patch14_reg4_dinov2.lvd142m", patches=121),
}
