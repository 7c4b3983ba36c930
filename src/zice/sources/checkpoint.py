"""Read PyTorch checkpoints safely, and turn a torchvision Inception V3 into a timm folder."""

import json
import pickle
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import is_zipfile

import torch
from safetensors.torch import save_file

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
    with checkpoint.open("rb") as file:
        try:
            if file.peek().startswith(ZIP):
                return torch.load(file, map_location="cpu", weights_only=True)
            return load_legacy(file, checkpoint.stat().st_size)
        except pickle.UnpicklingError as error:
            problem = "holds more than weights, and so is not safe to load"
            raise ZiceError(f"{origin} {problem}.") from error
        except (RuntimeError, EOFError, LookupError, ValueError, OSError) as error:
            raise ZiceError(f"{origin} is damaged, cut off or not a PyTorch checkpoint.") from error


@contextmanager
def loadable(folder: Path) -> Iterator[Path]:
    """A model's folder, or a copy of it where its weights are too old for the libraries to load."""
    old = [file for file in folder.glob("*pytorch_model*.bin") if not is_zipfile(file)]
    if not old:
        yield folder
        return
    with TemporaryDirectory() as copy:
        shutil.copytree(folder, copy, copy_function=shutil.copyfile, dirs_exist_ok=True)
        for file in old:
            torch.save(load_checkpoint(file, str(file)), Path(copy, file.name))
        yield Path(copy)


def convert_inception(checkpoint: Path, folder: Path, origin: str) -> None:
    from torchvision.models import Inception3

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
