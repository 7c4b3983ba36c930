"""Load a timm, transformers or open_clip image model from a folder, with its preprocessing."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from PIL import Image
from safetensors import SafetensorError, safe_open
from torch import nn

from zice.config.encoders import Encoder
from zice.errors import ZiceError

Preprocess = Callable[[Image.Image], torch.Tensor]


@dataclass(frozen=True)
class VisionModel:
    module: nn.Module  # (batch, 3, height, width) -> (batch, d)
    native: Preprocess  # the model's own resizing, cropping and normalisation
    mean: tuple[float, ...]
    std: tuple[float, ...]
    patch_side: int | None = None  # set where any grid of patches will do


def load_network(folder: Path, settings: Encoder) -> VisionModel:
    loaders = {"timm": _timm, "transformers": _transformers, "open_clip": _open_clip}
    try:
        return loaders[settings.library](folder, settings)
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
    return VisionModel(model, create_transform(**data), data["mean"], data["std"], patch_side)  # type: ignore[arg-type]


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
        lambda image: processor(image, return_tensors="pt")["pixel_values"][0],
        processor.image_mean,
        processor.image_std,
    )


def load_open_clip(folder: Path) -> tuple[nn.Module, Preprocess]:
    import open_clip

    model, preprocess = open_clip.create_model_from_pretrained(f"local-dir:{folder}")
    return model.eval(), preprocess


def _open_clip(folder: Path, _: Encoder) -> VisionModel:
    if tower := _siglip_tower(folder):
        return tower
    model, preprocess = load_open_clip(folder)
    visual = model.get_submodule("visual")
    return VisionModel(visual, preprocess, visual.image_mean, visual.image_std)  # type: ignore[arg-type]


def _siglip_tower(folder: Path) -> VisionModel | None:
    """SigLIP's image tower is a plain timm model, which loads in a fraction of the whole's time."""
    description = json.loads((folder / "open_clip_config.json").read_bytes())
    vision, data = description["model_cfg"]["vision_cfg"], description.get("preprocess_cfg", {})
    layout = vision.get("timm_pool"), vision.get("timm_proj"), data.get("resize_mode")
    weights = folder / "open_clip_model.safetensors"
    if layout != ("map", "none", "squash") or not weights.exists():
        return None
    import timm
    from torchvision import transforms

    with torch.device("meta"):
        model = timm.create_model(vision["timm_model_name"], num_classes=0, weight_init="skip")
    with safe_open(weights, "pt") as file:
        keys = model.state_dict()
        model.load_state_dict({k: file.get_tensor(f"visual.trunk.{k}") for k in keys}, assign=True)
    resize = transforms.Resize(
        (vision["image_size"],) * 2, transforms.InterpolationMode(data["interpolation"])
    )
    steps = [resize, transforms.ToTensor(), transforms.Normalize(data["mean"], data["std"])]
    return VisionModel(model, transforms.Compose(steps), data["mean"], data["std"])
