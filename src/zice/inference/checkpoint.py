"""Tell whether an open_clip folder holds the very SigLIP towers that `siglip.py` builds."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

WEIGHTS, TOKENIZER = "open_clip_model.safetensors", "tokenizer.json"
EPSILON = 1e-6
IMAGE_MODELS = r"vit_(base|large)_patch\d+_siglip_\d+"
TEXT_SIZES = {"context_length", "vocab_size", "width", "heads", "layers", "hf_tokenizer_name"}
TEXT_LAYOUT = {
    "tokenizer_kwargs": {"clean": "canonicalize"},
    "no_causal_mask": True,
    "proj_bias": True,
    "pool_type": "last",
    "norm_kwargs": {"eps": EPSILON},
    "act_kwargs": {"approximate": "tanh"},
}


@dataclass(frozen=True)
class Tower:
    weights: Path
    description: dict[str, Any]  # its part of the folder's configuration


def siglip_image(folder: Path) -> Tower | None:
    if not (described := _description(folder)):
        return None
    vision = described["model_cfg"]["vision_cfg"] | described.get("preprocess_cfg", {})
    layout = [vision.get(key) for key in ("timm_pool", "timm_proj", "resize_mode", "interpolation")]
    is_plain = layout == ["map", "none", "squash", "bicubic"]
    if is_plain and re.fullmatch(IMAGE_MODELS, vision["timm_model_name"]):
        return Tower(folder / WEIGHTS, vision)
    return None


def siglip_text(folder: Path) -> Tower | None:
    if not (described := _description(folder)):
        return None
    model = described["model_cfg"]
    layout = {key: value for key, value in model["text_cfg"].items() if key not in TEXT_SIZES}
    is_plain = layout == TEXT_LAYOUT and model.get("custom_text") and not model.get("quick_gelu")
    if is_plain and (folder / TOKENIZER).exists():
        return Tower(folder / WEIGHTS, model["text_cfg"])
    return None


def _description(folder: Path) -> dict[str, Any] | None:
    """None unless the weights are whole and in float32. Any others are left to open_clip."""
    try:
        with safe_open(folder / WEIGHTS, "np") as file:
            is_float32 = file.get_slice("logit_scale").get_dtype() == "F32"
        return json.loads((folder / "open_clip_config.json").read_bytes()) if is_float32 else None
    except OSError, ValueError, SafetensorError:
        return None
