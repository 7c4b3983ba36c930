"""Encode prompts with an open_clip model's text tower. Each is encoded once, and cached."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from zice.arrays import Floats, unit_rows
from zice.config.encoders import Encoder
from zice.parallel import thread_map
from zice.progress import progress
from zice.storage.cache import cache_key, cached, folder_digests

logger = logging.getLogger(__name__)

BATCH, GPU_BATCH = 16, 256


@dataclass(frozen=True)
class TextTower:
    weights: Path
    settings: Encoder
    cache: Path

    def __call__(self, prompts: Iterable[str]) -> Floats:
        """A unit row for each prompt."""
        prompts = list(prompts)
        stored = cached(self.cache_folder(), prompts, self._encode)
        vectors = np.frombuffer(b"".join(map(stored.__getitem__, prompts)), np.float16)
        return unit_rows(vectors.reshape(len(prompts), -1).astype(np.float32))

    def cache_folder(self) -> Path:
        precision = self._precision()
        rounding = precision if precision == "float16" else precision == "bfloat16"
        recipe = [folder_digests(self.weights, self.cache), rounding]
        return self.cache / "prompts" / cache_key(recipe)

    def _precision(self) -> str:
        # Imported late, here and below: torch takes seconds, and most prompts are known.
        from zice.images.precision import choose_precision

        return choose_precision(self.settings)

    def _encode(self, prompts: list[str]) -> Iterator[bytes]:
        import torch
        from open_clip import get_tokenizer

        from zice.images.networks import load_open_clip
        from zice.images.precision import choose_device, has_gpu

        logger.info("Encoding %d new names.", len(prompts))
        device, precision = choose_device(), self._precision()
        model = load_open_clip(self.weights)[0]
        model.to(device, torch.bfloat16 if precision == "bfloat16" else torch.float32)
        tokens = get_tokenizer(f"local-dir:{self.weights}")(prompts)

        @torch.inference_mode()
        def encode(batch: torch.Tensor) -> Floats:
            with torch.autocast(device.type, torch.float16, enabled=precision == "float16"):
                return model.encode_text(batch.to(device)).half().cpu().numpy()  # type: ignore[operator]

        torch.set_num_threads(1)
        size, workers = (GPU_BATCH, 1) if has_gpu() else (BATCH, None)
        rows = (row for batch in thread_map(encode, tokens.split(size), workers) for row in batch)
        yield from (row.tobytes() for row in progress(rows, "Encoding", len(prompts), "names"))


def query_encoder(weights: Path) -> Callable[[str], Floats]:
    """For one text at a time, in float32. It is loaded once, and nothing is cached."""
    from zice.embeddings.siglip_text import SiglipText, is_siglip

    if is_siglip(weights):
        return SiglipText(weights)
    from open_clip import get_tokenizer

    from zice.images.networks import load_open_clip

    model = load_open_clip(weights)[0].requires_grad_(False)
    tokenizer = get_tokenizer(f"local-dir:{weights}")
    return lambda text: model.encode_text(tokenizer([text]))[0].numpy()  # type: ignore[operator]
