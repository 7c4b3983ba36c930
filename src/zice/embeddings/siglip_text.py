"""SigLIP 2's text tower in NumPy, for a few words that someone is waiting on.

Importing torch and open_clip and loading the whole model takes far longer than encoding a query.
This reads one layer at a time, and of the table of tokens, half the file, only the query's rows.
"""

import html
import json
import string
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ftfy
import numpy as np
from safetensors import safe_open
from scipy.special import softmax
from tokenizers import Tokenizer

from zice.arrays import Floats

SIZES = {"context_length", "vocab_size", "width", "heads", "layers", "hf_tokenizer_name"}
EPSILON = 1e-6
LAYOUT = {
    "tokenizer_kwargs": {"clean": "canonicalize"},
    "no_causal_mask": True,
    "proj_bias": True,
    "pool_type": "last",
    "norm_kwargs": {"eps": EPSILON},
    "act_kwargs": {"approximate": "tanh"},
}
WEIGHTS, TOKENIZER = "open_clip_model.safetensors", "tokenizer.json"
NO_PUNCTUATION = str.maketrans("_", " ", string.punctuation.replace("_", ""))


def is_siglip(folder: Path) -> bool:
    """Whether an open_clip folder's text tower is exactly the one that is computed here."""
    model = _description(folder)
    layout = {key: value for key, value in model["text_cfg"].items() if key not in SIZES}
    is_plain = layout == LAYOUT and model.get("custom_text") and not model.get("quick_gelu")
    if not (is_plain and (folder / WEIGHTS).exists() and (folder / TOKENIZER).exists()):
        return False
    with safe_open(folder / WEIGHTS, "np") as file:
        return file.get_slice("text.token_embedding.weight").get_dtype() == "F32"


class SiglipText:
    def __init__(self, folder: Path) -> None:
        self._weights, self._sizes = folder / WEIGHTS, _description(folder)["text_cfg"]
        padding = json.loads((folder / "tokenizer_config.json").read_bytes())["pad_token"]
        tokenizer, length = (
            Tokenizer.from_file(str(folder / TOKENIZER)),
            self._sizes["context_length"],
        )
        tokenizer.enable_truncation(length)
        tokenizer.enable_padding(pad_id=tokenizer.token_to_id(padding), length=length)
        self._tokenizer = tokenizer

    def __call__(self, text: str) -> Floats:
        """What open_clip's `encode_text` gives."""
        plain = html.unescape(html.unescape(ftfy.fix_text(text))).translate(NO_PUNCTUATION)
        tokens = self._tokenizer.encode(" ".join(plain.lower().split())).ids
        with safe_open(self._weights, "np") as file:

            def part(prefix: str) -> Callable[[str], Floats]:
                return lambda name: file.get_tensor(prefix + name)

            table, tower = file.get_slice("text.token_embedding.weight"), part("text.")
            x = np.vstack([table[token : token + 1] for token in tokens])
            x += tower("positional_embedding")
            for layer in range(self._sizes["layers"]):
                x = _block(x, part(f"text.transformer.resblocks.{layer}."), self._sizes["heads"])
            return _linear(_normalised(x[-1], tower, "ln_final."), tower, "text_projection.")


def _block(x: Floats, weights: Callable[[str], Floats], heads: int) -> Floats:
    projected = _linear(_normalised(x, weights, "ln_1."), weights, "attn.in_proj_")
    queries, keys, values = projected.reshape(len(x), 3, heads, -1).transpose(1, 2, 0, 3)
    attention = softmax(queries @ keys.mT / keys.shape[-1] ** 0.5, axis=-1)
    x = x + _linear((attention @ values).swapaxes(0, 1).reshape(x.shape), weights, "attn.out_proj.")
    hidden = _linear(_normalised(x, weights, "ln_2."), weights, "mlp.c_fc.")
    gate = (1 + np.tanh((2 / np.pi) ** 0.5 * hidden * (1 + 0.044715 * hidden**2))) / 2  # GELU
    return x + _linear(hidden * gate, weights, "mlp.c_proj.")


def _linear(x: Floats, weights: Callable[[str], Floats], name: str) -> Floats:
    return x @ weights(f"{name}weight").T + weights(f"{name}bias")


def _normalised(x: Floats, weights: Callable[[str], Floats], name: str) -> Floats:
    standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + EPSILON)
    return standard * weights(f"{name}weight") + weights(f"{name}bias")


def _description(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "open_clip_config.json").read_bytes())["model_cfg"]
