"""What the starter knows of pages: what is an animal, and which way up it is.

Every model with the starter's encoder borrows this, so all of them find the same figures.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file

from zice.config.study import STARTER
from zice.labelling.content import ContentModel
from zice.labelling.model import arrays_of
from zice.pages.turning import Uprightness
from zice.storage.cache import cache_key, file_digests

UPRIGHTNESS = "uprightness.npy"


@dataclass(frozen=True)
class PageSense:
    content: ContentModel
    uprightness: Uprightness
    key: str  # changes whenever the other two do

    @classmethod
    def of_encoder(cls, encoder_key: str | None, cache: Path) -> Self | None:
        """None for any other encoder than the starter's."""
        if encoder_key != json.loads((STARTER / "model.json").read_bytes())["encoder_key"]:
            return None
        files = [STARTER / "parameters.safetensors", STARTER / UPRIGHTNESS]
        content = ContentModel(**arrays_of("content", load_file(files[0])))
        return cls(content, Uprightness(np.load(files[1])), cache_key(file_digests(files, cache)))
