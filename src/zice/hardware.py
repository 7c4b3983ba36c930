"""What this machine's processor can do."""

import torch


def has_bfloat16() -> bool:
    """Whether it multiplies bfloat16 natively, and PyTorch has not been told to hold back."""
    is_native = torch.cpu.get_capabilities().get("avx512_bf16")
    return bool(is_native) and torch.backends.cpu.get_cpu_capability() == "AVX512"
