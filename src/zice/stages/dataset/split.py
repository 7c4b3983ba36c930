"""Make the dataset: choose the images to use, and split the species by their number of plates."""

from pathlib import Path

import pandas as pd

from zice.config.data import Split
from zice.dataset.selection import fold_engravings, name_problems
from zice.errors import ZiceError
from zice.evaluation.splits import hold_out, split_by_count
from zice.storage.artifacts import save_table
from zice.taxonomy.ranks import LINEAGE

LEAST_SPECIES = 2


def run(
    catalogues: list[Path],
    images: list[Path],
    matches: list[Path],
    engravings: Path,
    settings: Split,
    follow_synonyms: bool,
    verification_source: str | None,
    illustrations: Path,
    photographs: Path,
    verification: Path,
    classes: Path,
    splits: Path,
) -> None:
    """Each list holds the files of the illustrations, photographs and verification set."""
    groups = pd.read_parquet(engravings).set_index("digest")["engraving"]
    plates, photos, others = (
        _join(*files, groups) for files in zip(catalogues, images, matches, strict=True)
    )
    plates = fold_engravings(plates.assign(problem=name_problems(plates, follow_synonyms)))
    used = plates[plates["problem"].isna()].sort_values("digest")
    by_seed = [_split(used, settings.seen_share, seed) for seed in settings.seeds]
    for split in by_seed:
        _check_size(plates, used.assign(split=split["split"]))
    if verification_source and verification_source not in set(used["source"]):
        raise ZiceError(
            f"verification.source: no plate in use has the source `{verification_source}`."
        )
    plates["split"] = by_seed[0]["split"]

    # A plate that is also a "photograph", or in the verification set, would be its own answer.
    photos = photos[photos["species"].notna() & ~photos["engraving"].isin(used["engraving"])]
    photos = photos[photos["problem"].isna()].drop_duplicates(["digest", "species"])
    photos = photos.drop_duplicates("digest", keep=False).sort_values("digest")
    others = others[others["problem"].isna() & ~others["engraving"].isin(used["engraving"])]

    save_table(plates, illustrations)
    save_table(photos, photographs)
    save_table(others.drop_duplicates("digest"), verification)
    save_table(pd.concat(by_seed), splits)
    save_table(_classes(plates[plates["split"].notna()], photos), classes)


def _join(catalogue: Path, images: Path, matches: Path, groups: pd.Series) -> pd.DataFrame:
    listed = pd.read_parquet(catalogue).drop(columns=["name", "readings", "path"])
    table = listed.join(pd.read_parquet(matches)).join(pd.read_parquet(images).drop(columns="path"))
    return table.assign(engraving=table["digest"].map(groups).astype("str"))


def _split(used: pd.DataFrame, seen_share: float, seed: int) -> pd.DataFrame:
    split = split_by_count(
        used["species"],
        used["reviewed"].groupby(used["species"].fillna("")).transform("any").to_numpy(),
        seed,
    )
    held_out = hold_out(used["species"], used["digest"], seen_share, seed) & ~used["reviewed"]
    return used[["digest"]].assign(split_seed=seed, split=split, held_out=held_out)


def _check_size(plates: pd.DataFrame, used: pd.DataFrame) -> None:
    counts = (
        used.groupby("split")["species"]
        .nunique()
        .reindex(["train", "validation", "test"], fill_value=0)
    )
    if counts.min() < LEAST_SPECIES:
        reasons = plates["problem"].str.replace("a copy of .*", "a copy", regex=True).value_counts()
        raise ZiceError(
            f"The collection is too small to split. Of {len(plates)} images {len(used)} can be "
            f"used, which gives {counts['train']} species to train on (two plates or more each), "
            f"and {counts['validation']} and {counts['test']} to validate and test on (one plate "
            f"each). Each part needs {LEAST_SPECIES}."
            + "".join(f"\n  {count} not used: {reason}" for reason, count in reasons.items())
        )


def _classes(used: pd.DataFrame, photos: pd.DataFrame) -> pd.DataFrame:
    named = used.dropna(subset="species").sort_values(["species", "digest"])
    classes = named.drop_duplicates("species")[["species", *LINEAGE, "english", "split"]]
    for column, table in (("plates", named), ("photographs", photos)):
        classes[column] = (
            table["species"].value_counts().reindex(classes["species"], fill_value=0).to_numpy()
        )
    return classes
