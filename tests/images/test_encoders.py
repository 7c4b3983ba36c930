import numpy as np
import open_clip
import pandas as pd
import pytest
import timm
import torch
from test_images import drawing
from workflows import write_tiny_encoder
from zoo import backbone_of, write_tiny_clip

from benchmarks.random_networks import random_cnn
from zice.arrays import unit_rows
from zice.config.encoders import Encoder
from zice.errors import ZiceError
from zice.images import views
from zice.images.encoders import ImageEncoder
from zice.images.features import image_features
from zice.images.inspection import load_crops
from zice.sources.digests import image_digests
from zice.sources.hub import fetch_model
from zice.stages.dataset import names


def encode(folder, images, **settings):
    encoder = ImageEncoder(folder, Encoder(model="local", **settings), folder / ".cache")
    return [encoded for encoded, _ in encoder.map(lambda image: (image, None), images)]


def cosine(first, second):
    return (unit_rows(np.float32(first)) * unit_rows(np.float32(second))).sum(axis=-1)


@pytest.mark.parametrize(
    ("precision", "least"), [("float32", 0.99999), ("bfloat16", 0.999), ("int8", 0.999)]
)
def test_crops_match_plain_pytorch_whatever_else_is_encoded(tmp_path, precision, least):
    folder, plate = write_tiny_encoder(tmp_path), drawing().resize((400, 250))
    plain = timm.create_model(f"local-dir:{folder}", pretrained=True, dynamic_img_size=True).eval()
    crops = np.stack([views.cut(views.crop_frame(plate), crop) for crop in views.find_crops(plate)])
    expected = plain(torch.tensor(crops).permute(0, 3, 1, 2) / 127.5 - 1).detach()
    (alone,) = encode(folder, [plate], view="crops", precision=precision)
    _, in_batch, _ = encode(
        folder, [drawing(1), plate, drawing(2)], view="crops", precision=precision
    )
    assert len(alone.views) == 10 and cosine(alone.features, expected).min() > least
    np.testing.assert_array_equal(alone.features, in_batch.features)


@pytest.mark.parametrize(("precision", "least"), [("float32", 0.99999), ("bfloat16", 0.999)])
def test_inception_matches_plain_pytorch(tmp_path, precision, least, no_gpu):
    folder, plate = random_cnn("inception_v3", tmp_path), drawing().resize((300, 150))
    plain = timm.create_model(f"local-dir:{folder}", pretrained=True, num_classes=0).eval()
    crops = np.stack([views.cut(views.crop_frame(plate), crop) for crop in views.find_crops(plate)])
    with torch.inference_mode():
        expected = plain(torch.tensor(crops[:3]).permute(0, 3, 1, 2) / 127.5 - 1)
    (ours,) = encode(folder, [plate], view="crops", precision=precision)
    assert cosine(ours.features[:3], expected).min() > least
    assert cosine(ours.features[0], ours.features[2]) < 0.9999


def test_a_transformers_model_with_its_own_preprocessing(tmp_path):
    from transformers import BitImageProcessor, Dinov2Config, Dinov2Model

    model = Dinov2Model(
        Dinov2Config(hidden_size=32, num_hidden_layers=1, num_attention_heads=2)
    ).eval()
    processor = BitImageProcessor(size={"shortest_edge": 56}, crop_size={"height": 56, "width": 56})
    model.save_pretrained(tmp_path / "given")
    processor.save_pretrained(tmp_path / "given")
    fetch_model(str(tmp_path / "given"), tmp_path / "kept")
    (ours,) = encode(tmp_path / "kept", [drawing()], library="transformers", view="native")
    assert (
        cosine(
            ours.features, model(**processor(drawing(), return_tensors="pt")).pooler_output.detach()
        )
        > 0.999
    )


def test_a_random_open_clip_model_embeds_images_and_names(tmp_path):
    model = write_tiny_clip(weights := tmp_path / "weights")
    (ours,) = encode(weights, [drawing()], library="open_clip", view="native")
    image = open_clip.image_transform(32, is_train=False)(drawing())[None]
    assert cosine(ours.features, model.encode_image(image).detach()) > 0.999

    lineage = {"kingdom": "Animalia", "phylum": "Chordata", "class": None, "order": "Clupeiformes"}
    herring = lineage | {
        "family": "Clupeidae",
        "genus": "Clupea",
        "species": "Clupea harengus",
        "english": "herring",
    }
    (classes := pd.DataFrame([herring], dtype="str")).to_parquet(tmp_path / "classes.parquet")
    backbone = backbone_of(classes, tmp_path / "backbone.parquet").path
    bioclip = "a photo of {lineage} with common name {english}."
    settings = Encoder(model="local", library="open_clip", precision="float32", prompt=bioclip)
    outputs = tmp_path / "names.npy", tmp_path / "prompts.npy"
    names.run(
        settings, tmp_path / "cache", tmp_path / "classes.parquet", backbone, weights, *outputs
    )
    caption = (
        "a photo of Animalia Chordata Clupeiformes Clupeidae Clupea harengus with common name"
        " herring."
    )
    expected = model.encode_text(open_clip.tokenize(caption, 32)).detach()
    assert cosine(np.load(tmp_path / "names.npy"), expected) > 0.9999


def test_a_folder_of_another_library_is_a_clear_error(tmp_path):
    with pytest.raises(ZiceError, match="does not load as a transformers model"):
        encode(write_tiny_encoder(tmp_path), [], library="transformers")


def test_the_cache_key_holds_content_weights_and_settings(tmp_path, caplog, no_gpu):
    caplog.set_level("INFO", "zice")

    def is_computed(name, weights=0, **settings):
        caplog.clear()
        paths = [str(tmp_path / name)]
        images = pd.DataFrame({"path": paths, "digest": image_digests(paths, tmp_path)})
        image_features(
            images,
            write_tiny_encoder(tmp_path / "w", weights),
            Encoder(model="w", **settings),
            tmp_path,
        )
        return "Embedding 1 new" in caplog.text

    for name in ("a.png", "copy.png"):
        drawing().save(tmp_path / name)
    assert is_computed("a.png") and not is_computed("copy.png")
    assert is_computed("a.png", weights=1) and is_computed("a.png", patches=9)
    assert is_computed("a.png", precision="float32") != is_computed("a.png", precision="bfloat16")
    assert is_computed("a.png", whiten_paper=False) and is_computed("a.png", head=True)
    assert is_computed("a.png", view="crops")
    assert not is_computed("a.png", view="crops", patches=9, whiten_paper=False)


def test_the_encoder_cuts_the_stored_crops(tmp_path):
    drawing().resize((300, 300)).save(path := str(tmp_path / "a.png"))
    (digest,) = image_digests([path], tmp_path)
    images = pd.DataFrame({"path": [path], "digest": [digest]})
    given = images, write_tiny_encoder(tmp_path / "w"), Encoder(model="w", view="crops"), tmp_path
    found, rows = image_features(*given)
    for left, mirrored, view in [(38, True, "centre_mirrored"), (38, False, "centre")]:
        box = {"digest": digest, "view": "mine", "left": left, "top": 38, "mirrored": mirrored}
        pd.DataFrame([box]).to_parquet(tmp_path / "crops.parquet")
        stored, named = image_features(*given, crops=load_crops(tmp_path / "crops.parquet"))
        assert named["view"].tolist() == ["mine"]
        np.testing.assert_allclose(stored, found[rows["view"] == view], atol=0.01)
