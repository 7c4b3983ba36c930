"""SigLIP 2's text tower on a CPU, which needs neither torch nor open_clip."""

import html
import json
import string
from pathlib import Path

import ftfy
import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from zice.arrays import Floats
from zice.inference.checkpoint import TOKENIZER, Tower
from zice.inference.siglip import TEXT_BATCH, text_tower

NO_PUNCTUATION = str.maketrans("_", " ", string.punctuation.replace("_", ""))


class SiglipText:
    def __init__(self, tower: Tower, precision: str, cache: Path) -> None:
        folder, length = tower.weights.parent, tower.description["context_length"]
        padding = json.loads((folder / "tokenizer_config.json").read_bytes())["pad_token"]
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.enable_truncation(length)
        self._tokenizer.enable_padding(pad_id=self._tokenizer.token_to_id(padding), length=length)
        # The table of tokens is half the file, so only the rows that are needed are read.
        self._table = safe_open(tower.weights, "np").get_slice("text.token_embedding.weight")
        self._network = text_tower(tower, precision, cache)

    def __call__(self, texts: list[str]) -> Floats:
        """What open_clip's `encode_text` gives."""
        tokens, places = np.unique([self._tokens(text) for text in texts], return_inverse=True)
        rows = np.vstack([self._table[token : token + 1] for token in tokens.tolist()])
        batches = np.resize(places, (-(-len(texts) // TEXT_BATCH), TEXT_BATCH, places.shape[1]))
        return np.vstack([self._network(rows[batch]) for batch in batches])[: len(texts)]

    def _tokens(self, text: str) -> list[int]:
        plain = html.unescape(html.unescape(ftfy.fix_text(text))).translate(NO_PUNCTUATION)
        return self._tokenizer.encode(" ".join(plain.lower().split())).ids
