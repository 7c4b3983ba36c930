"""Fetch an encoder's weights."""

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

    if is_url and network:
        with fetched(model, network, expect(PICKLE, ZIP), ADVICE) as checkpoint:
            convert_inception(checkpoint, weights, model)
    elif Path(model).is_file():
        convert_inception(Path(model), weights, model)
    else:
        raise ZiceError(f"The checkpoint {model} does not exist.")
