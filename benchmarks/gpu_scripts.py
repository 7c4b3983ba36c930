"""What a user would write for a GPU: batches from a DataLoader's workers, in mixed precision."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import open_clip
import timm
import torch
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader
from torchvision import transforms

from zice.arrays import Bools, Floats
from zice.config.visen import Captioner
from zice.images.reading import WORKING_SIDE
from zice.images.views import CROP_SIDE, clean_plate, crop_frame, pad_square
from zice.parallel import cores
from zice.visen.captioner.model import CaptionerModel

Views = Callable[[Image.Image], torch.Tensor]  # (views, 3, height, width), the centre first
BATCH, TEXT_BATCH = 32, 256


def siglip(weights: Path) -> tuple[nn.Module, Views]:
    model, preprocess = open_clip.create_model_from_pretrained(f"local-dir:{weights}")
    return model.visual.eval(), lambda image: preprocess(pad_square(clean_plate(image, True)))[None]


def inception(weights: Path) -> tuple[nn.Module, Views]:
    model = timm.create_model(f"local-dir:{weights}", pretrained=True, num_classes=0).eval()
    normalise = _normaliser(model)

    def crops(image: Image.Image) -> torch.Tensor:
        five = torch.stack(transforms.FiveCrop(CROP_SIDE)(normalise(crop_frame(image)))[::-1])
        return torch.cat([five, five.flip(-1)])

    return model, crops


def image_loader(views: Views, paths: list[str]) -> DataLoader:
    return _loader(len(paths), lambda row: views(_open(paths[row])), BATCH)


def training_loader(cnn: nn.Module, paths: list[str], settings: Captioner) -> DataLoader:
    part = transforms.RandomResizedCrop(CROP_SIDE, scale=(0.5, 1))
    augment = transforms.Compose([part, transforms.RandomHorizontalFlip(), _normaliser(cnn)])

    def load(row: int) -> tuple[torch.Tensor, int]:
        return augment(pad_square(clean_plate(_open(paths[row]), True))), row

    return _loader(len(paths), load, settings.batch_size, shuffle=True)


@torch.inference_mode()
def encode_images(model: Any, loader: DataLoader) -> Floats:
    features = []
    for batch in loader:
        pixels = batch.cuda(non_blocking=True).flatten(0, 1)
        with torch.autocast("cuda", torch.float16):
            features.append(model(pixels.contiguous(memory_format=torch.channels_last)))
    return torch.cat(features).cpu().numpy()


@torch.inference_mode()
def encode_text(weights: Path, prompts: list[str], device: str = "cuda") -> Floats:
    model = open_clip.create_model(f"local-dir:{weights}", device=device).eval()
    batches = open_clip.get_tokenizer(f"local-dir:{weights}")(prompts).split(TEXT_BATCH)
    with torch.autocast(device, torch.float16, enabled=device == "cuda"):
        return torch.cat([model.encode_text(batch.to(device)) for batch in batches]).cpu().numpy()


def train(
    network: CaptionerModel, loader: DataLoader, captions: Bools, settings: Captioner, saved: Path
) -> None:
    torch.backends.cudnn.deterministic = False
    network.to("cuda", memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.Adam(network.parameters(), settings.trunk_learning_rate, fused=True)
    for _ in range(settings.epochs):
        for pixels, rows in loader:
            pixels = pixels.to("cuda", non_blocking=True, memory_format=torch.channels_last)
            with torch.autocast("cuda", torch.bfloat16):
                encodings = network.cnn(pixels)
            network.decoder(encodings.float(), captions[np.asarray(rows)]).backward()
            optimiser.step()
            optimiser.zero_grad()
        torch.save([network.state_dict(), optimiser.state_dict()], saved)


def _open(path: str) -> Image.Image:
    image = Image.open(path)
    image.thumbnail((WORKING_SIDE,) * 2, reducing_gap=1)  # decodes a JPEG at a reduced size
    return image.convert("RGB")


def _normaliser(model: Any) -> Views:
    mean, std = model.pretrained_cfg["mean"], model.pretrained_cfg["std"]
    return transforms.Compose([transforms.ToTensor(), transforms.Normalize(mean, std)])


def _loader(count: int, load: Callable[[int], Any], batch: int, **options: Any) -> DataLoader:
    """Its workers stay, so that only the first run pays for their start."""

    def collate(chosen: list[int]) -> Any:
        return torch.utils.data.default_collate([*map(load, chosen)])

    options |= {"num_workers": cores(), "pin_memory": True, "multiprocessing_context": "fork"}
    return DataLoader(range(count), batch, collate_fn=collate, persistent_workers=True, **options)
