"""Build a dataset's tables: the images in use, their split, and the classes."""

from pathlib import Path

import pandas as pd

from zice.config.data import Split
from zice.dataset.selection import fold_engravings, name_problems, problem_counts
from zice.errors import ZiceError
from zice.evaluation.splits import hold_out, split_by_count
from zice.ranks import LINEAGE

MIN_SPECIES = 2


def join_images(catalogue: Path, images: Path, matches: Path, engravings: Path) -> pd.DataFrame:
    """Each catalogued image with its match, its problem and its engraving."""
    groups = pd.read_parquet(engravings).set_index("digest")["engraving"]
    listed = pd.read_parquet(catalogue).drop(columns=["name", "readings", "path", "problem"])
    table = listed.join(pd.read_parquet(matches)).join(pd.read_parquet(images).drop(columns="path"))
    return table.assign(engraving=table["digest"].map(groups).astype("str"))


def split_plates(
    plates: pd.DataFrame, settings: Split, follow_synonyms: bool, verification_source: str | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """All plates with the first seed's `split`, and the splits of all seeds."""
    plates = fold_engravings(plates.assign(problem=name_problems(plates, follow_synonyms)))
    used = plates[plates["problem"].isna()].sort_values("digest")
    by_seed = [_split(used, settings.seen_share, seed) for seed in settings.seeds]
    if used["species"].isna().all():
        raise ZiceError(f"None of the {len(plates)} images gives a species.{_reasons(plates)}")
    if verification_source and verification_source not in set(used["source"]):
        raise ZiceError(
            f"verification.source: no plate in use has the source `{verification_source}`."
        )
    return plates.assign(split=by_seed[0]["split"]), pd.concat(by_seed)


def apart_from(plates: pd.DataFrame, images: pd.DataFrame) -> pd.DataFrame:
    """The usable images that are no copy of a plate in use, which would be its own answer."""
    used = plates["engraving"][plates["split"].notna()]
    return images[images["problem"].isna() & ~images["engraving"].isin(used)]


def of_one_species(photos: pd.DataFrame) -> pd.DataFrame:
    photos = photos.dropna(subset="species").drop_duplicates(["digest", "species"])
    return photos.drop_duplicates("digest", keep=False).sort_values("digest")


def _split(used: pd.DataFrame, seen_share: float, seed: int) -> pd.DataFrame:
    split = split_by_count(
        used["species"],
        used["reviewed"].groupby(used["species"].fillna("")).transform("any").to_numpy(),
        seed,
    )
    held_out = hold_out(used["species"], used["digest"], seen_share, seed) & ~used["reviewed"]
    return used[["digest"]].assign(split_seed=seed, split=split, held_out=held_out)


def check_study_size(plates: pd.DataFrame, splits: pd.DataFrame) -> None:
    """The study needs species in each part of each split. The model to label with does not."""
    used = plates.dropna(subset="split")[["digest", "species"]]
    for _, split in splits.merge(used).groupby("split_seed"):
        counts = split.groupby("split")["species"].nunique()
        counts = counts.reindex(["train", "validation", "test"], fill_value=0)
        if counts.min() < MIN_SPECIES:
            raise ZiceError(
                f"The collection is too small to split. Of {len(plates)} images {len(used)} can be "
                f"used, which gives {counts['train']} species to train on (two plates or more "
                f"each), and {counts['validation']} and {counts['test']} to validate and test on "
                f"(one plate each). Each part needs {MIN_SPECIES}. Only the study needs the split: "
                f"`zice run model` makes the model to label with.{_reasons(plates)}"
            )


def _reasons(plates: pd.DataFrame) -> str:
    return "".join(f"\n  {n} not used: {reason}" for reason, n in problem_counts(plates).items())


def class_table(plates: pd.DataFrame, photos: pd.DataFrame) -> pd.DataFrame:
    named = plates.dropna(subset=["species", "split"]).sort_values(["species", "digest"])
    classes = named.drop_duplicates("species")[["species", *LINEAGE, "english", "split"]]
    for column, table in (("plates", named), ("photographs", photos)):
        counts = table["species"].value_counts()
        classes[column] = counts.reindex(classes["species"], fill_value=0).to_numpy()
    return classes
