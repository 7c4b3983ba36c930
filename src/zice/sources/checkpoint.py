"""Turn a torchvision Inception V3 checkpoint, such as iNaturalist 2018's, into a timm folder."""

import json
import pickle
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torchvision.models import Inception3

from zice.errors import ZiceError
from zice.net.file_checks import ZIP
from zice.sources.legacy_checkpoint import load_legacy

# torchvision's `transform_input` on top of ImageNet's normalisation comes to exactly this.
PREPROCESSING = {
    "input_size": [3, 299, 299],
    "mean": [0.5] * 3,
    "std": [0.5] * 3,
    "crop_pct": 0.875,
    "interpolation": "bilinear",
    "first_conv": "Conv2d_1a_3x3.conv",
    "classifier": "fc",
}


def load_checkpoint(checkpoint: Path, origin: str) -> Any:
    """What `torch.save` wrote, if it is only tensors and plain values. Runs none of its code."""
    try:
        with checkpoint.open("rb") as file:
            if file.peek().startswith(ZIP):
                return torch.load(file, map_location="cpu", weights_only=True)
            return load_legacy(file, checkpoint.stat().st_size)
    except pickle.UnpicklingError as error:
        raise ZiceError(f"{origin} holds more than weights, and so is not safe to load.") from error
    except (RuntimeError, EOFError, LookupError, ValueError) as error:
        raise ZiceError(f"{origin} is damaged, cut off or not a PyTorch checkpoint.") from error


def convert_inception(checkpoint: Path, folder: Path, origin: str) -> None:
    saved = load_checkpoint(checkpoint, origin)
    try:
        # The auxiliary head only served training, and kept ImageNet's 1,000 outputs.
        weights = {
            key.removeprefix("module."): value
            for key, value in saved.get("state_dict", saved).items()
            if "AuxLogits." not in key
        }
        classes = len(weights["fc.weight"])
        model = Inception3(classes, aux_logits=False, init_weights=False)
        model.load_state_dict(weights)
    except (AttributeError, KeyError, RuntimeError, TypeError) as error:
        raise ZiceError(f"{origin} is not an Inception V3: {str(error)[:200]}") from error
    folder.mkdir(parents=True, exist_ok=True)
    save_file(model.state_dict(), folder / "model.safetensors")
    description = {
        "architecture": "inception_v3",
        "num_classes": classes,
        "pretrained_cfg": PREPROCESSING,
    }
    (folder / "config.json").write_text(json.dumps(description, indent=1))
