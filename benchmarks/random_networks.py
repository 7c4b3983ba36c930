"""Folders of the real networks' shapes with random weights, which are as fast as trained ones."""

import json
from pathlib import Path

import open_clip
import timm
import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

SIGLIP = "ViT-B-16-SigLIP2"


def random_cnn(architecture: str, folder: Path) -> Path:
    torch.manual_seed(0)
    model = timm.create_model(architecture)
    for layer in model.modules():
        if isinstance(layer, torch.nn.Conv2d):  # timm's own start overflows without batch norm
            torch.nn.init.kaiming_normal_(layer.weight)
    folder.mkdir(parents=True, exist_ok=True)
    save_file(model.state_dict(), folder / "model.safetensors")
    description = {"architecture": architecture, "pretrained_cfg": model.pretrained_cfg}
    (folder / "config.json").write_text(json.dumps(description))
    return folder


def random_siglip(folder: Path) -> Path:
    """Its tokenizer is a stand-in with a token for each character. All prompts are padded alike."""
    torch.manual_seed(0)
    folder.mkdir(parents=True, exist_ok=True)
    save_file(open_clip.create_model(SIGLIP).state_dict(), folder / "open_clip_model.safetensors")
    pixels = {"mean": [0.5] * 3, "std": [0.5] * 3, "interpolation": "bicubic"}
    description = {
        "model_cfg": open_clip.get_model_config(SIGLIP),
        "preprocess_cfg": pixels | {"resize_mode": "squash"},
    }
    (folder / "open_clip_config.json").write_text(json.dumps(description))
    tokenizer = Tokenizer(models.BPE({chr(code): code for code in range(128)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(str(folder / "tokenizer.json"))
    settings = {"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "_"}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    return folder
