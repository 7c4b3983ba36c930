"""The text tower in NumPy, against open_clip on a small model of the same layout."""

import json

import numpy as np
import open_clip
import pytest
import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from zice.embeddings.siglip_text import SiglipText
from zice.embeddings.text_tower import query_encoder

WORDS = ["<unk>", "<eos>", "<pad>", "owl", "in", "flight", "hawks", "café"]


def write_siglip(folder, **changes):
    text = open_clip.get_model_config("ViT-B-16-SigLIP2")["text_cfg"] | changes
    text |= {"context_length": 6, "vocab_size": len(WORDS), "width": 12, "heads": 3, "layers": 2}
    vision = {"image_size": 8, "layers": 1, "width": 8, "head_width": 8, "patch_size": 8}
    shape = {"embed_dim": 5, "vision_cfg": vision, "text_cfg": text}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = open_clip.CustomTextCLIP(**shape).eval().requires_grad_(False)
        for weights in model.parameters():
            weights.normal_(0, 0.5)
    save_file(model.state_dict(), folder / "open_clip_model.safetensors")
    description = {"model_cfg": shape | {"custom_text": True}}
    (folder / "open_clip_config.json").write_text(json.dumps(description))
    tokenizer = Tokenizer(models.WordLevel({w: n for n, w in enumerate(WORDS)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing("$A <eos>", None, [("<eos>", 1)])
    tokenizer.save(str(folder / "tokenizer.json"))
    settings = {"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "<pad>"}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    return model


@pytest.mark.parametrize("changes", [{}, {"no_causal_mask": False}])
def test_a_query_is_encoded_as_open_clip_encodes_it(changes, tmp_path):
    model = write_siglip(tmp_path, **changes)
    tokenize, encode = open_clip.get_tokenizer(f"local-dir:{tmp_path}"), query_encoder(tmp_path)
    assert isinstance(encode, SiglipText) == (not changes)
    for text in ["owl", " OWL_in  flight!", "hawk’s &amp; cafÃ©", "in flight owl " * 9]:
        np.testing.assert_allclose(encode(text), model.encode_text(tokenize([text]))[0], atol=2e-5)
