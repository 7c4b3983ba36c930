"""Load a timm, transformers or open_clip image model from a folder, with its preprocessing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors import SafetensorError, safe_open
from torch import nn

from zice.config.encoders import Encoder
from zice.errors import ZiceError
from zice.images.views import squash
from zice.inference.checkpoint import Tower, siglip_image
from zice.sources.checkpoint import loadable

Transform = Callable[[Image.Image], torch.Tensor]
Preprocess = Callable[[Image.Image], np.ndarray]


@dataclass(frozen=True)
class VisionModel:
    module: nn.Module  # (batch, 3, height, width) -> (batch, d)
    native: Preprocess  # the model's own view, (height, width, 3): bytes, or normalised floats
    mean: tuple[float, ...]
    std: tuple[float, ...]
    patch_side: int | None = None  # set where any grid of patches will do


def load_network(folder: Path, settings: Encoder) -> VisionModel:
    loaders = {"timm": _timm, "transformers": _transformers, "open_clip": _open_clip}
    try:
        with loadable(folder) as files:
            return loaders[settings.library](files, settings)
    except (OSError, AttributeError, KeyError, ValueError, RuntimeError, SafetensorError) as error:
        raise ZiceError(
            f"The encoder `{settings.model}` does not load as a {settings.library} model: {error}"
        ) from error


def _timm(folder: Path, settings: Encoder) -> VisionModel:
    import timm
    from timm.data import create_transform, resolve_model_data_config
    from timm.models.vision_transformer import VisionTransformer

    # Random starting weights would take seconds to draw, only to be overwritten.
    with torch.device("meta"):
        is_vit = isinstance(timm.create_model(f"local-dir:{folder}"), VisionTransformer)
    options = {"dynamic_img_size": True, "weight_init": "skip"} if is_vit else {}
    options |= {} if settings.head else {"num_classes": 0}
    model = timm.create_model(f"local-dir:{folder}", pretrained=True, **options)  # type: ignore[arg-type]
    data = resolve_model_data_config(model)
    patch_side = model.patch_embed.patch_size[0] if is_vit else None  # type: ignore[union-attr, index]
    native = _as_array(create_transform(**data))
    return VisionModel(model, native, data["mean"], data["std"], patch_side)  # type: ignore[arg-type]


def _as_array(transform: Transform) -> Preprocess:
    return lambda image: transform(image).permute(1, 2, 0).numpy()


class _Pooled(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = getattr(model, "vision_model", model)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        output = self.model(pixel_values=pixels)
        pooled = getattr(output, "pooler_output", None)
        return output.last_hidden_state[:, 0] if pooled is None else pooled.flatten(1)


def _transformers(folder: Path, _: Encoder) -> VisionModel:
    from transformers import AutoImageProcessor, AutoModel

    model, loading = AutoModel.from_pretrained(folder, output_loading_info=True)
    # A classifier's checkpoint has no pooler, and a random one would scramble the features.
    if any("pooler" in key for key in loading["missing_keys"]):
        model.pooler = None
    processor = AutoImageProcessor.from_pretrained(folder)
    return VisionModel(
        _Pooled(model),
        _as_array(lambda image: processor(image, return_tensors="pt")["pixel_values"][0]),
        processor.image_mean,
        processor.image_std,
    )


def load_open_clip(folder: Path) -> tuple[nn.Module, Transform]:
    import open_clip

    with loadable(folder) as files:
        model, preprocess = open_clip.create_model_from_pretrained(f"local-dir:{files}")
    return model.eval(), preprocess


def _open_clip(folder: Path, _: Encoder) -> VisionModel:
    if tower := siglip_image(folder):
        return _siglip_tower(tower)
    model, preprocess = load_open_clip(folder)
    visual = model.get_submodule("visual")
    return VisionModel(visual, _as_array(preprocess), visual.image_mean, visual.image_std)  # type: ignore[arg-type]


def _siglip_tower(tower: Tower) -> VisionModel:
    """SigLIP's image tower is a plain timm model, which loads in a fraction of the whole's time."""
    import timm

    about = tower.description
    with torch.device("meta"):
        model = timm.create_model(about["timm_model_name"], num_classes=0, weight_init="skip")
    with safe_open(tower.weights, "pt") as file:
        keys = model.state_dict()
        model.load_state_dict({k: file.get_tensor(f"visual.trunk.{k}") for k in keys}, assign=True)
    return VisionModel(
        model, partial(squash, side=about["image_size"]), about["mean"], about["std"]
    )
