"""Settings for image encoders."""

from typing import Literal

from pydantic import PositiveInt

from zice.config.base import Settings


class Encoder(Settings):
    model: str
    library: Literal["timm", "transformers", "open_clip", "inaturalist"] = "timm"
    view: Literal["whole", "crops", "native"] = "native"
    patches: PositiveInt = 256
    precision: Literal["auto", "float32", "bfloat16", "int8"] = "auto"
    head: bool = False
