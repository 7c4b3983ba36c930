"""What this machine can compute on. Importing torch takes seconds, so it is asked last."""

import platform
from functools import cache
from pathlib import Path

GPU_DEVICES = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")  # of NVIDIA, AMD, and any under WSL


def has_gpu() -> bool:
    """CUDA or MPS."""
    if platform.system() == "Linux" and not any(Path(file).exists() for file in GPU_DEVICES):
        return False
    import torch

    return torch.accelerator.current_accelerator(check_available=True) is not None


@cache
def has_bfloat16() -> bool:
    """Whether the processor multiplies bfloat16, and PyTorch has not been told to hold back."""
    import torch

    if torch.backends.cpu.get_cpu_capability() != "AVX512":
        return False
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def has_int8() -> bool:
    """Whether OpenVINO multiplies int8 here faster than floats."""
    return platform.machine() == "x86_64"
