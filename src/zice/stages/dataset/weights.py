"""Fetch an encoder's weights."""

from contextlib import nullcontext
from pathlib import Path

from zice.config.live import NetworkSettings
from zice.errors import ZiceError
from zice.sources.hub import fetch_model

PICKLE = b"\x80"
ADVICE = "Give a copy's path as the encoder's `model`, or `timm/inception_v3.tv_in1k` (ImageNet)."


def run(model: str, weights: Path, network: NetworkSettings | None = None) -> None:
    is_url = model.startswith(("http://", "https://"))
    if not (is_url or model.endswith(".pth.tar")):
        fetch_model(model, weights)
        return
    # Imported late: only a checkpoint needs torch, which takes seconds.
    from zice.net.file_checks import ZIP, expect
    from zice.net.large_files import fetched
    from zice.sources.checkpoint import convert_inception

    with (
        fetched(model, network, expect(PICKLE, ZIP), ADVICE)
        if is_url and network
        else nullcontext(Path(model))
    ) as checkpoint:
        if not checkpoint.is_file():
            raise ZiceError(f"The checkpoint {model} does not exist.")
        convert_inception(checkpoint, weights, model)
