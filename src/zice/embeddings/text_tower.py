"""Encode prompts with an open_clip model's text tower. Each is encoded once, and cached."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from zice import hardware
from zice.arrays import Floats, unit_rows
from zice.config.encoders import Encoder
from zice.images.precision import choose_precision
from zice.inference.checkpoint import siglip_text
from zice.parallel import thread_map
from zice.progress import progress
from zice.storage.cache import cache_key, cached, folder_digests

logger = logging.getLogger(__name__)

TOWER_VERSION = 1  # raise it when a prompt's vector may change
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
        recipe = [TOWER_VERSION, folder_digests(self.weights, self.cache), self._precision()]
        return self.cache / "prompts" / cache_key(recipe)

    def load(self) -> Callable[[list[str]], Floats]:
        """The tower itself, for a few texts at a time. What it gives is not cached."""
        # Each library takes a while to import, and most prompts are known.
        if not hardware.has_gpu() and (tower := siglip_text(self.weights)):
            from zice.embeddings.siglip_text import SiglipText

            return SiglipText(tower, self._precision(), self.cache)
        return _open_clip_text(self.weights, self._precision())

    def _precision(self) -> str:
        return choose_precision(self.settings, bool(siglip_text(self.weights)))

    def _encode(self, prompts: list[str]) -> Iterator[bytes]:
        logger.info("Encoding %d new names.", len(prompts))
        # On a GPU, one thread tokenises while another's batch is encoded.
        size, workers = (GPU_BATCH, 2) if hardware.has_gpu() else (BATCH, None)
        batches = (prompts[start : start + size] for start in range(0, len(prompts), size))
        rows = (row for batch in thread_map(self.load(), batches, workers) for row in batch)
        for row in progress(rows, "Encoding", len(prompts), "names"):
            yield row.astype(np.float16).tobytes()


def _open_clip_text(weights: Path, precision: str) -> Callable[[list[str]], Floats]:
    import torch
    from open_clip import get_tokenizer

    from zice.images.networks import load_open_clip
    from zice.images.torch_inference import choose_device

    device, model = choose_device(), load_open_clip(weights)[0]
    model.to(device, torch.bfloat16 if precision == "bfloat16" else torch.float32)
    tokenize, tokenising = get_tokenizer(f"local-dir:{weights}"), threading.Lock()
    # Apple's GPUs cannot be called from two threads at once.
    computing = threading.Lock() if hardware.has_gpu() else nullcontext()

    @torch.inference_mode()
    def encode(texts: list[str]) -> Floats:
        torch.set_num_threads(1)
        with tokenising:
            tokens = tokenize(texts)
        with computing, torch.autocast(device.type, torch.float16, enabled=precision == "float16"):
            return model.encode_text(tokens.to(device)).float().cpu().numpy()  # type: ignore[operator]

    return encode
