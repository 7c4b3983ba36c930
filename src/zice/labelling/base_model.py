"""The saved model that a collection's own plates are added to."""

from pathlib import Path

from zice.config.encoders import Encoder
from zice.config.study import STARTER
from zice.errors import ZiceError
from zice.labelling.model import SavedModel
from zice.storage.cache import cache_key, file_digests


def base_model(start_from: str | Path | None, key: str) -> SavedModel | None:
    """`key` is the collection's `encoder_key`. A starter with another encoder is passed over."""
    if start_from is None:
        return None
    base = SavedModel.load(STARTER if start_from == "starter" else Path(start_from))
    if base.encoder_key == key:
        return base
    if start_from == "starter":
        return None
    raise ZiceError(
        f"saved_model.start_from: {start_from} is of format 1, or has another encoder than `best`."
    )


def encoder_key(encoder: Encoder, weights: Path, cache: Path) -> str:
    """Equal for two encoders whose features and names are interchangeable."""
    files = sorted([*weights.glob("*.safetensors"), *weights.glob("*.bin")])
    settings = encoder.model_dump(exclude={"model", "precision"})
    if encoder.library != "timm":
        del settings["patches"], settings["head"]
    return cache_key([file_digests(files, cache), settings])
