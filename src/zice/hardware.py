"""What this machine can compute on. Importing torch takes seconds, so it is asked last."""

import os
import platform
from pathlib import Path

GPU_DEVICES = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")  # of NVIDIA, AMD, and any under WSL
WITHOUT_BFLOAT16 = {"SSE41", "AVX", "AVX2", "AVX2_VNNI", "AVX512_CORE", "AVX512_CORE_VNNI"}


def has_gpu() -> bool:
    """CUDA or MPS."""
    if platform.system() == "Linux" and not any(Path(file).exists() for file in GPU_DEVICES):
        return False
    import torch

    return torch.accelerator.current_accelerator(check_available=True) is not None


def instruction_limit() -> str:
    """What oneDNN, which both PyTorch and OpenVINO compute with, is held to, if anything."""
    return os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper()


def allows_bfloat16() -> bool:
    return instruction_limit() not in WITHOUT_BFLOAT16


def has_bfloat16() -> bool:
    import torch

    return allows_bfloat16() and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def has_int8() -> bool:
    """Whether OpenVINO multiplies int8 here faster than floats."""
    return platform.machine() == "x86_64"
