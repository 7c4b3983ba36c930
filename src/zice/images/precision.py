"""Where a network runs, and in which number format.

The fast paths use private parts of torch and timm, so pyproject.toml bounds their versions.
"""

from collections.abc import Callable

import torch
from timm.layers import Attention, Mlp
from timm.models.vision_transformer import VisionTransformer
from torch import nn

from zice.config.encoders import Encoder
from zice.hardware import has_bfloat16

TYPICAL_TOKENS = 150


def choose_device() -> torch.device:
    """CUDA or MPS where present."""
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def has_gpu() -> bool:
    return choose_device().type != "cpu"


def choose_precision(settings: Encoder) -> str:
    """`auto` is the fastest format that this machine computes natively and that keeps accuracy."""
    on_cpu = not has_gpu()
    if settings.precision == "float32" or (settings.precision == "int8" and on_cpu):
        return settings.precision
    if not on_cpu:
        return "float16"
    return "bfloat16" if settings.precision == "bfloat16" or has_bfloat16() else "float32"


def lower_precision(
    module: nn.Module, precision: str, device: torch.device
) -> Callable[[torch.Tensor], torch.Tensor]:
    """Prepare `module` for inference, and return its forward pass on float32 pixels."""
    native = has_bfloat16()
    is_bfloat16 = precision == "bfloat16" or (precision == "int8" and native)
    dtype = torch.bfloat16 if is_bfloat16 else torch.float32
    module.eval().requires_grad_(False).to(device, dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]
    if device.type == "cpu":
        faster = {"int8": _Int8Linear, "bfloat16": _PackedLinear if native else None}.get(precision)
        for part in list(module.modules()):
            if isinstance(part, Attention):
                part.fused_attn = False  # type: ignore[misc]  # slower for so few tokens
            if isinstance(part, VisionTransformer):
                _remember_positions(part)
            for name, child in part.named_children():
                # Only in timm's own layers, since others may reach for a child's weights.
                if isinstance(child, nn.Linear) and faster and isinstance(part, Attention | Mlp):
                    setattr(part, name, faster(child))
    if precision == "float16":
        for part in module.modules():
            if isinstance(part, nn.Linear | nn.Conv2d):
                part.half()  # or autocast would convert their weights anew for each batch
    # By default, NVIDIA's cards round the float32 of a convolution to ten bits.
    torch.backends.cudnn.allow_tf32 = False

    def forward(pixels: torch.Tensor) -> torch.Tensor:
        with torch.autocast(device.type, torch.float16, enabled=precision == "float16"):
            return module(pixels.to(device, dtype, memory_format=torch.channels_last))

    return forward


def _remember_positions(model: VisionTransformer) -> None:
    """Resample the position embedding once for each grid, instead of once for each image."""
    add_positions, positions = model._pos_embed, {}

    def remembered(patches: torch.Tensor) -> torch.Tensor:
        if (grid := patches.shape[1:]) not in positions:
            positions[grid] = add_positions(torch.zeros_like(patches[:1]))
        tokens = positions[grid].repeat(len(patches), 1, 1)
        tokens[:, model.num_prefix_tokens :] += patches.flatten(1, -2)
        return tokens

    model._pos_embed = remembered  # type: ignore[method-assign, assignment]


class _PackedLinear(nn.Module):
    """Keeps its weights in oneDNN's own layout, which is otherwise made anew for each image."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), TYPICAL_TOKENS)
        self.bias = layer.bias

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return torch.ops.mkldnn._linear_pointwise(tokens, self.weight, self.bias, "none", [], "")


class _Int8Linear(nn.Module):
    """One scale for each output and each token, so that no image affects another."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight, scale = _quantise(layer.weight)
        self.scale = scale.T.to(layer.weight.dtype)
        self.bias = torch.zeros_like(self.scale) if layer.bias is None else layer.bias.detach()

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        rows, scale = _quantise(tokens.flatten(0, -2))
        product = torch._int_mm(rows, self.weight.T).to(tokens.dtype).mul_(scale)
        return torch.addcmul(self.bias, product, self.scale).unflatten(0, tokens.shape[:-1])


def _quantise(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    scale = rows.abs().amax(1, keepdim=True).clamp_min(1e-12) / 126
    return (rows / scale).round_().to(torch.int8), scale
