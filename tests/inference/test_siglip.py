"""Both towers in OpenVINO, against open_clip on a small model of the same layout."""

import json

import numpy as np
import open_clip
import pytest
import torch
from safetensors.torch import save_file
from scenes import with_blobs
from timm.models import VisionTransformer, register_model
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from zice.arrays import unit_rows
from zice.config.encoders import Encoder
from zice.embeddings.siglip_text import SiglipText
from zice.embeddings.text_tower import TextTower
from zice.images.encoders import ImageEncoder
from zice.images.siglip_network import SiglipNetwork

pytestmark = pytest.mark.usefixtures("no_gpu")

WORDS = ["<unk>", "<eos>", "<pad>", "owl", "in", "flight", "hawks", "café"]
TEXTS = ["owl", " OWL_in  flight!", "hawk’s &amp; cafÃ©", "in flight owl " * 9, "flight"]
PIXELS = {"mean": [0.5] * 3, "std": [0.4] * 3, "interpolation": "bicubic", "resize_mode": "squash"}


@register_model
def vit_base_patch8_siglip_48(**_):
    sizes = {"img_size": 48, "patch_size": 8, "embed_dim": 128, "depth": 2, "num_heads": 2}
    return VisionTransformer(**sizes, class_token=False, global_pool="map", num_classes=0)


def write_siglip(folder, **changes):
    text = open_clip.get_model_config("ViT-B-16-SigLIP2")["text_cfg"] | changes
    text |= {"context_length": 6, "vocab_size": len(WORDS), "width": 128, "heads": 2, "layers": 2}
    vision = open_clip.get_model_config("ViT-B-16-SigLIP2")["vision_cfg"]
    vision |= {"image_size": 48, "timm_model_name": "vit_base_patch8_siglip_48"}
    shape = {"embed_dim": 128, "vision_cfg": vision, "text_cfg": text}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = open_clip.CustomTextCLIP(**shape).eval().requires_grad_(False)
        for weights in model.parameters():
            weights += torch.randn_like(weights) * 0.05
    save_file(model.state_dict(), folder / "open_clip_model.safetensors")
    description = {"model_cfg": shape | {"custom_text": True}, "preprocess_cfg": PIXELS}
    (folder / "open_clip_config.json").write_text(json.dumps(description))
    tokenizer = Tokenizer(models.WordLevel({w: n for n, w in enumerate(WORDS)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing("$A <eos>", None, [("<eos>", 1)])
    tokenizer.save(str(folder / "tokenizer.json"))
    settings = {"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "<pad>"}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    return model


def cosine(first, second):
    return (unit_rows(np.float32(first)) * unit_rows(np.float32(second))).sum(axis=-1)


def settings(precision):
    return Encoder(model="tiny", library="open_clip", view="native", precision=precision)


@pytest.mark.parametrize("changes", [{}, {"no_causal_mask": False}])
def test_texts_are_encoded_as_open_clip_encodes_them(changes, tmp_path):
    model = write_siglip(tmp_path, **changes)
    encode = TextTower(tmp_path, settings("float32"), tmp_path / ".cache").load()
    assert isinstance(encode, SiglipText) == (not changes)
    expected = model.encode_text(open_clip.get_tokenizer(f"local-dir:{tmp_path}")(TEXTS))
    np.testing.assert_allclose(encode(TEXTS), expected, atol=2e-5)


def test_a_text_in_int8_is_close_whatever_else_is_encoded(tmp_path):
    model = write_siglip(tmp_path)
    encode = TextTower(tmp_path, settings("int8"), tmp_path / ".cache").load()
    expected = model.encode_text(open_clip.get_tokenizer(f"local-dir:{tmp_path}")(TEXTS))
    assert cosine(encode(TEXTS), expected).min() > 0.999
    np.testing.assert_array_equal(encode(TEXTS[2:3]), encode(TEXTS)[2:3])


@pytest.mark.parametrize(
    ("precision", "least"), [("float32", 0.9999), ("bfloat16", 0.99), ("int8", 0.99)]
)
def test_images_are_encoded_as_open_clip_encodes_them(precision, least, tmp_path):
    """Their mean is taken off, since random weights give all images much the same features."""
    model, plates = (
        write_siglip(tmp_path),
        [with_blobs([(10, 9 * n, 40 + 25 * n, 60)], (140, 100)) for n in range(4)],
    )
    plates += [plate.point(lambda value: 255 - value) for plate in plates]
    preprocess = open_clip.image_transform(48, is_train=False, **PIXELS)
    expected = model.encode_image(torch.stack([*map(preprocess, plates)])).numpy()
    encoder = ImageEncoder(tmp_path, settings(precision), tmp_path / ".cache")
    assert isinstance(encoder.network, SiglipNetwork)
    mean = expected.mean(axis=0)
    assert cosine(encoder.features(plates) - mean, expected - mean).min() > least


def test_a_prepared_network_is_kept_and_made_anew_if_it_is_damaged(tmp_path, caplog):
    caplog.set_level("INFO", "zice")
    write_siglip(tmp_path)

    def encoded():
        caplog.clear()
        encode = TextTower(tmp_path, settings("int8"), tmp_path / ".cache").load()
        return encode(TEXTS).tolist(), "Preparing" in caplog.text

    first, _ = encoded()
    assert encoded() == (first, False)
    (path,) = (tmp_path / ".cache/networks").glob("*.blob")
    data = bytearray(path.read_bytes())
    data[len(data) // 3] ^= 1
    path.unlink()
    path.write_bytes(data)
    assert encoded() == (first, True)
