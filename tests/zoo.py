"""A made-up animal kingdom, with features in which relatives resemble each other."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa

from zice.arrays import unit_rows
from zice.labelling.building import own_exemplars
from zice.ranks import LEVELS, LINEAGE
from zice.taxonomy.backbone import COLUMNS, write_backbone

WIDTH = 24
CODES = np.arange(128)[:, None] // [64, 32, 16, 8, 4, 1]
MEANS = sum(np.random.default_rng(n).normal(size=(128, WIDTH))[CODES[:, n]] for n in range(6))
STEMS = [first + vowel for first in "BCDFGLMN" for vowel in "aeio"]
SPECIES = pd.DataFrame(
    {
        "kingdom": "Animalia",
        "phylum": ["Chordata", "Arthropoda"][phylum],
        "class": ["Aves", "Mammalia", "Insecta", "Arachnida"][of_class],
        "order": f"{STEMS[order]}riformes",
        "family": f"{STEMS[family]}ridae",
        "genus": f"{STEMS[genus]}rus",
        "species": f"{STEMS[genus]}rus {['albus', 'major', 'niger', 'rufus'][species % 4]}",
        "english": None,
    }
    for phylum, of_class, order, family, genus, species in CODES
).astype("str")


def features_of(labels, seed=0, noise=1.0):
    drawn = MEANS[labels] + np.random.default_rng(seed).normal(0, noise, (len(labels), WIDTH))
    return unit_rows(drawn.astype("f4"))


def plates_of(labels, seed=0, species=SPECIES):
    """A table of plates from five books in turn, and their features."""
    rows = np.arange(len(labels))
    table = species.iloc[labels].reset_index(drop=True)
    table = table.assign(digest=[f"{seed}-{row}" for row in rows], reviewed=False)
    return table.assign(source=[f"book {seed}-{row % 5}" for row in rows]), features_of(
        labels, seed
    )


def exemplars_of(labels, seed=0, species=SPECIES, **other_kinds):
    return own_exemplars({"plate": plates_of(labels, seed, species)} | other_kinds)


def backbone_of(species, path, synonyms=()):
    """A backbone of `species` and their taxa. `synonyms` are pairs of an old and a valid name."""
    rows = {}
    for row in species.to_dict("records"):
        for depth, rank in enumerate(["kingdom", *LEVELS]):
            if pd.notna(name := row[rank]):
                above = {upper: row[upper] for upper in LINEAGE[: depth + 1]}
                english = row["english"] if rank == "species" else None
                rows[name] = above | {"id": name, "name": name, "rank": rank, "english": english}
                rows[name]["status"] = "accepted"
    for old, valid in synonyms:
        rows[old] = rows[valid] | {"id": old, "name": old, "status": "synonym", "accepted": valid}
    table = pd.DataFrame(rows.values()).reindex(columns=COLUMNS).astype("str")
    return write_backbone([pa.Table.from_pandas(table)], "made up", path)


def write_tiny_clip(folder):
    """An open_clip folder with random weights. Returns the model."""
    import open_clip
    import torch
    from safetensors.torch import save_file

    vision = {"image_size": 32, "layers": 1, "width": 32, "head_width": 16, "patch_size": 8}
    text = {"context_length": 32, "width": 8, "heads": 1, "layers": 1}
    shape = {"embed_dim": WIDTH, "vision_cfg": vision, "text_cfg": text}
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = open_clip.CLIP(**shape).eval()
    folder.mkdir(exist_ok=True)
    save_file(model.state_dict(), folder / "open_clip_model.safetensors")
    (folder / "open_clip_config.json").write_text(json.dumps({"model_cfg": shape}))
    return model
