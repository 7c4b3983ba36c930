"""Settings for image encoders."""

from typing import Literal

from pydantic import PositiveInt

from zice.config.base import Settings


class Encoder(Settings):
    model: str
    library: Literal["timm", "transformers", "open_clip"] = "timm"
    view: Literal["whole", "crops", "native"] = "whole"
    patches: PositiveInt = 144
    precision: Literal["auto", "float32", "bfloat16", "int8"] = "auto"
    whiten_paper: bool = True
    head: bool = False


DEFAULT_ENCODERS = {
    "inception": {"model": "timm/inception_v3.tv_in1k", "view": "crops"},
    "dinov2": {"model": "timm/vit_base_patch14_reg4_dinov2.lvd142m"},
    "fast": {"model": "timm/vit_small_patch14_reg4_dinov2.lvd142m", "patches": 121},
}
