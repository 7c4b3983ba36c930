"""The texts that name a species, and their cache."""

import numpy as np
import open_clip
import pandas as pd
import pytest
from zoo import backbone_of, write_tiny_clip

from zice.arrays import unit_rows
from zice.config.encoders import Encoder
from zice.embeddings.prompts import name_prompts
from zice.embeddings.text_tower import TextTower
from zice.ranks import LINEAGE

SNAIL = ("Animalia", "Mollusca", "Gastropoda")
SPECIES = pd.DataFrame(
    [
        (*SNAIL, None, "Patellidae", "Patella", "Patella vulgata", "Common Limpet"),
        (*SNAIL, None, "Patellidae", "Patella", "Patella aspera", "China limpet (Azores)"),
        (*SNAIL, None, "Patellidae", "Cymbula", "Cymbula oculus", None),
        (*SNAIL, "Neogastropoda", "Conidae", "Conus", "Conus textile", "Textile Cone"),
        (*SNAIL, "Neogastropoda", None, "Dubia", "Dubia incerta", None),
        ("Animalia", "Bryozoa", None, None, None, "Flustra", "Flustra foliacea", None),
    ],
    columns=[*LINEAGE, "species", "english"],
    dtype="str",
)


def prompts_of(species, folder):
    synonyms = [("Cylinder textile", "Conus textile")] if len(species) > 1 else []
    backbone = backbone_of(species, folder / "backbone.parquet", synonyms)
    return name_prompts(species, backbone, "{english}: {latin}").set_axis(species["species"])


def test_every_kind_of_name(tmp_path):
    assert prompts_of(SPECIES, tmp_path).loc["Conus textile"].to_dict() == {
        "species": "Textile Cone: Conus textile",
        "plain": "Textile Cone Conus textile",
        "synonyms": "Textile Cone: Cylinder textile",
        "genus": "cone: Conus",
        "family": "cone: Conidae",
        "order": "cone: Neogastropoda",
    }


@pytest.mark.parametrize(
    ("species", "kind", "expected"),
    [
        ("Cymbula oculus", "species", "limpet: Cymbula oculus"),
        ("Cymbula oculus", "synonyms", "limpet: Cymbula oculus"),
        ("Cymbula oculus", "order", "limpet: Patellidae"),
        ("Dubia incerta", "species", "cone: Dubia incerta"),
        ("Dubia incerta", "family", "cone: Dubia"),
        ("Flustra foliacea", "order", "animal: Flustra"),
    ],
)
def test_what_is_missing_is_taken_from_the_nearest_taxon(tmp_path, species, kind, expected):
    assert prompts_of(SPECIES, tmp_path).loc[species, kind] == expected


def test_a_backbone_without_any_english_name(tmp_path):
    assert prompts_of(SPECIES[-1:], tmp_path)["species"].item() == "animal: Flustra foliacea"


def test_a_name_is_encoded_once_and_as_open_clip_does(tmp_path, caplog):
    caplog.set_level("INFO", "zice")
    model = write_tiny_clip(tmp_path / "weights")
    settings = Encoder(model="local", library="open_clip", precision="float32")
    for texts in (["raven", "herring", "raven"], ["limpet", "raven"], ["herring", "limpet"]):
        vectors = TextTower(tmp_path / "weights", settings, tmp_path / "cache")(texts)
        expected = model.encode_text(open_clip.tokenize(texts, 32)).detach().numpy()
        np.testing.assert_allclose(vectors, unit_rows(expected), atol=1e-3)
    said = [message for message in caplog.messages if "new names" in message]
    assert said == ["Encoding 2 new names.", "Encoding 1 new names."]
