"""The number format that a network computes in."""

from zice import hardware
from zice.config.encoders import Encoder


def choose_precision(settings: Encoder, is_siglip: bool = False) -> str:
    """`auto` is the fastest format that this machine computes natively and that keeps accuracy.

    Only SigLIP's towers run in int8. For other networks, that setting means `auto`.
    """
    wanted = settings.precision
    if wanted == "float32":
        return wanted
    if hardware.has_gpu():
        return "float16"
    if is_siglip and (wanted == "int8" or (wanted == "auto" and hardware.has_int8())):
        return "int8"
    return "bfloat16" if wanted == "bfloat16" or hardware.has_bfloat16() else "float32"
