"""Run a PyTorch image model on a GPU, or on one core of a CPU."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from timm.layers import Attention
from timm.models.inception_v3 import InceptionV3
from timm.models.vision_transformer import VisionTransformer
from torch import nn

from zice import hardware
from zice.arrays import Floats
from zice.config.encoders import Encoder
from zice.images.networks import load_network
from zice.parallel import cores
from zice.storage.cache import folder_digests

GPU_ROWS = 32  # views in each of a GPU's batches; a lone image costs as much, so no more

Forward = Callable[[torch.Tensor], torch.Tensor]


class TorchNetwork:
    def __init__(self, folder: Path, settings: Encoder, precision: str, cache: Path) -> None:
        torch.set_num_threads(cores())
        self._model, self._device = load_network(folder, settings), choose_device()
        self.patch_side, self._on_gpu = self._model.patch_side, hardware.has_gpu()
        module = self._model.module.eval().requires_grad_(False)
        if isinstance(module, InceptionV3) and not self._on_gpu:
            self.forward = _through_openvino(
                module, precision, cache, folder_digests(folder, cache)
            )
        else:
            self.forward = _in_precision(module, precision, self._device)
        self._mean, self._std = (
            torch.tensor(values, device=self._device).view(-1, 1, 1)
            for values in (self._model.mean, self._model.std)
        )

    def native(self, image: Image.Image) -> np.ndarray:
        torch.set_num_threads(1)
        return self._model.native(image)

    @torch.inference_mode()
    def __call__(self, views: np.ndarray) -> Floats:
        # One image to a core beats all cores on one batch, and rounds alike at any core count.
        torch.set_num_threads(1)
        pixels = torch.from_numpy(views).to(self._device).permute(0, 3, 1, 2)
        if pixels.dtype == torch.uint8:
            pixels = (pixels / 255 - self._mean) / self._std
        if not self._on_gpu:
            return self.forward(pixels).half().numpy()
        # A GPU rounds differently at each batch size, so the last batch is filled with zeros.
        filled = torch.cat([pixels, pixels.new_zeros(-len(pixels) % GPU_ROWS, *pixels.shape[1:])])
        features = torch.cat([*map(self.forward, filled.split(GPU_ROWS))])
        return features[: len(pixels)].half().cpu().numpy()


def choose_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def _through_openvino(module: nn.Module, precision: str, cache: Path, weights: object) -> Forward:
    """OpenVINO fuses Inception's many small layers."""
    from zice.inference.exporting import exported
    from zice.inference.runtime import Compiled, compiled

    networks: dict[tuple[int, ...], Compiled] = {}
    compiling = threading.Lock()

    def forward(pixels: torch.Tensor) -> torch.Tensor:
        shape = (1, *pixels.shape[1:])
        with compiling:
            if shape not in networks:
                build, recipe = partial(exported, module, shape), [weights, str(module), shape]
                networks[shape] = compiled(build, precision == "float32", cache, recipe)
        rows = pixels.contiguous().numpy()[:, None]
        return torch.from_numpy(np.vstack([*map(networks[shape], rows)]))

    return forward


def _in_precision(module: nn.Module, precision: str, device: torch.device) -> Forward:
    dtype = torch.bfloat16 if precision == "bfloat16" else torch.float32
    module.to(device, dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]
    for part in module.modules():
        if isinstance(part, Attention) and device.type == "cpu":
            part.fused_attn = False  # type: ignore[misc]  # slower for so few tokens
        if isinstance(part, VisionTransformer) and device.type == "cpu":
            _remember_positions(part)
        if isinstance(part, nn.Linear | nn.Conv2d) and precision == "float16":
            part.half()  # or autocast would convert their weights anew for each batch
    # By default, NVIDIA's cards round the float32 of a convolution to ten bits.
    torch.backends.cudnn.allow_tf32 = False

    def forward(pixels: torch.Tensor) -> torch.Tensor:
        with torch.autocast(device.type, torch.float16, enabled=precision == "float16"):
            return module(pixels.to(device, dtype, memory_format=torch.channels_last))

    return forward


def _remember_positions(model: VisionTransformer) -> None:
    """Resample the position embedding once for each grid, instead of once for each image.

    This replaces a private method of timm's, so pyproject.toml bounds its version.
    """
    add_positions, positions = model._pos_embed, {}

    def remembered(patches: torch.Tensor) -> torch.Tensor:
        if (grid := patches.shape[1:]) not in positions:
            positions[grid] = add_positions(torch.zeros_like(patches[:1]))
        tokens = positions[grid].repeat(len(patches), 1, 1)
        tokens[:, model.num_prefix_tokens :] += patches.flatten(1, -2)
        return tokens

    model._pos_embed = remembered  # type: ignore[method-assign, assignment]
