"""Gather what the model to label with learns from: a collection, and the model that it adds to."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from zice.arrays import Floats, unit_rows
from zice.config.data import Collection
from zice.config.encoders import Encoder
from zice.dataset.inferred import INFERRED
from zice.embeddings.prompts import name_prompts
from zice.errors import ZiceError
from zice.labelling.decisions.acts import NO_ANIMAL
from zice.labelling.final import (
    NOT_ANIMAL,
    SAME_PICTURE_COSINE,
    Exemplars,
    FinalModel,
    inferred_rows,
)
from zice.labelling.ranker import PROMPT_COLUMNS, SPECIES_COLUMNS, Encode, KnownNames
from zice.labelling.rejections import Rejections
from zice.ranks import LINEAGE
from zice.sources.catalogue import read_collection
from zice.sources.digests import image_digests
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.placing import in_backbone

EXEMPLAR_COLUMNS = ["kind", "digest", *SPECIES_COLUMNS, "source", "credit", "licence", "url"]
MIN_LARGE_GENUS = 20


def own_exemplars(kinds: dict[str, tuple[pd.DataFrame, Floats]]) -> Exemplars:
    """From each kind's table and features."""
    given = {kind: pair for kind, pair in kinds.items() if len(pair[0])}
    joined = pd.concat([t.assign(kind=kind) for kind, (t, _) in given.items()], ignore_index=True)
    table = joined.reindex(columns=EXEMPLAR_COLUMNS).astype("str")
    features = np.vstack([features for _, features in given.values()]).astype(np.float32)
    reviewed = joined["reviewed"].eq(True)
    table = table.assign(reviewed=reviewed, inferred=joined.get("outcome", "") == INFERRED)
    return Exemplars(table.assign(inherited=False), unit_rows(features))


def with_digests(images: pd.DataFrame, setting: str, cache: Path) -> pd.DataFrame:
    """Catalogue rows that `setting` names. They are never downloaded, so each must be on disk."""
    images = images.assign(digest=image_digests(images["path"].fillna(""), cache))
    if len(missing := images["file"][images["digest"].isna()]):
        raise ZiceError(f"{setting}: `{missing.iloc[0]}` is not on disk.")
    return images


def not_animal_images(
    path: Path, weights: Path, encoder: Encoder, cache: Path
) -> tuple[pd.DataFrame, Floats]:
    """The table and features of a folder, or a catalogue, of images without an animal."""
    table = read_collection(Collection(path=path), named=False)
    table = with_digests(table, "saved_model.not_animals", cache).drop_duplicates("digest")
    return table, _features(table, weights, encoder, cache)


def rejections_of(
    rejected: pd.DataFrame, weights: Path, encoder: Encoder, cache: Path
) -> Rejections:
    """From the decisions that reject a figure: `path, digest, decision, name`."""
    table = rejected.assign(taxon=rejected["name"].mask(rejected["name"] == ""))
    table = table.drop_duplicates(["digest", "decision", "taxon"], ignore_index=True)
    return Rejections(
        table, unit_rows(_features(table, weights, encoder, cache).astype(np.float32))
    )


def with_not_animals(own: Exemplars, rejections: Rejections) -> Exemplars:
    """Add the figures in which a person saw no animal."""
    table = rejections.table
    new = (table["decision"] == NO_ANIMAL) & ~table["digest"].isin(own.table["digest"])
    if not new.any():
        return own
    images = table.loc[new, ["digest"]].assign(reviewed=True)
    added = own_exemplars({NOT_ANIMAL: (images, rejections.features[new])})
    joined = pd.concat([own.table, added.table], ignore_index=True)
    return Exemplars(joined, np.vstack([own.features, added.features]))


def _features(images: pd.DataFrame, weights: Path, encoder: Encoder, cache: Path) -> Floats:
    """Of each row's first view."""
    from zice.pages.features import drawing_features

    features, rows = drawing_features(images, weights, encoder, cache)
    first = rows.drop_duplicates("digest").reset_index().set_index("digest")["index"]
    return features[first[images["digest"]].to_numpy()]


def with_inherited(own: Exemplars, base: FinalModel, backbone: Backbone) -> Exemplars:
    """The exemplars of both. An image that both have counts once, under the collection's name."""
    table = in_backbone(base.exemplars.table, backbone)
    table = table.assign(inherited=True, inferred=inferred_rows(table))
    repeated = table["digest"].isin(own.table["digest"])
    repeated |= table["url"].isin(own.table["url"].dropna())
    # Another scan of the same plate would be its own answer when the collection's is left out.
    keys = (t[["kind", "species"]].dropna().reset_index() for t in (own.table, table))
    pairs = pd.merge(*keys, on=["kind", "species"], suffixes=("_own", "_base"))
    ours, theirs = own.features[pairs["index_own"]], base.exemplars.features[pairs["index_base"]]
    repeated[pairs["index_base"][(ours * theirs).sum(axis=1) >= SAME_PICTURE_COSINE]] = True
    return Exemplars(
        pd.concat([own.table, table[~repeated]], ignore_index=True),
        np.vstack([own.features, base.exemplars.features[~repeated]]),
    )


def wide_candidates(backbone: Backbone) -> pd.DataFrame:
    """Every species with an English name, and one of each large genus or family that has none.

    That one has the commonest epithet in the largest genus, since early authors described the
    familiar species, and reused their epithets.
    """
    species = backbone.species(pc.scalar(True))
    genus, epithet = [species["family"], species["genus"]], species["species"].str.split().str[-1]
    species["size"] = epithet.groupby(genus).transform("size")
    species["uses"] = epithet.map(epithet.value_counts())
    species = species.sort_values(["size", "uses", "species"], ascending=[False, False, True])
    chosen = species["english"].notna()
    for ranks, eligible in (
        (["family", "genus"], species["size"] >= MIN_LARGE_GENUS),
        (["family"], True),
    ):
        covered = chosen.groupby([species[rank] for rank in ranks], dropna=False).transform("any")
        chosen |= eligible & ~covered & ~species.duplicated(ranks)
    return species[chosen][SPECIES_COLUMNS].assign(listed=True)


def species_table(exemplars: Exemplars, others: list[pd.DataFrame]) -> pd.DataFrame:
    """The pictured species and `others`, which keep their prompts and whether they are `listed`."""
    pictured = exemplars.table.dropna(subset="species")[SPECIES_COLUMNS].assign(listed=False)
    species = pd.concat([*others, pictured], ignore_index=True)
    species["listed"] = species.groupby("species")["listed"].transform("any")
    species = species.drop_duplicates("species").drop(columns="hardly_seen", errors="ignore")
    return species.sort_values([*LINEAGE, "species"], ignore_index=True)


def with_prompts(species: pd.DataFrame, backbone: Backbone, template: str) -> pd.DataFrame:
    """Fill in the prompts of the species that have none."""
    columns = list(PROMPT_COLUMNS.values())
    prompts = species.reindex(columns=columns).astype("str")
    if (new := prompts[columns[0]].isna()).any():
        made = name_prompts(species[new], backbone, template, list(PROMPT_COLUMNS))
        prompts.loc[new] = made.rename(columns=PROMPT_COLUMNS)
    return species.assign(**prompts)


def prompt_vectors(prompts: pd.Index, known: KnownNames | None, encode: Encode) -> Floats:
    """Only prompts that are not `known` are encoded."""
    if not known:
        return encode(prompts)
    rows = known.prompts.get_indexer(prompts)
    vectors = known.vectors[rows]
    if (rows < 0).any():
        vectors[rows < 0] = encode(prompts[rows < 0])
    return vectors
