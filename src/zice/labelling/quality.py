"""How good a model is for each group of animals, from plates that were left out of it."""

from collections.abc import Iterator

import pandas as pd

from zice.evaluation.significance import share_interval
from zice.labelling.trials import NOT_ANIMALS
from zice.ranks import FAMILY, LEVELS, ORDER
from zice.taxonomy.groups import ALL_ANIMALS, GROUPS, animal_groups

# Where a row's images come from: the collection, the model that it adds to, or either.
ANY, OWN, INHERITED = "all", "own", "inherited"
WITH_INTERVALS = ("first_species", "first_family", "safe_answer", "safe_right")


def quality_table(trials: pd.DataFrame, candidates: pd.DataFrame) -> pd.DataFrame:
    """A row for each group of images and each origin, with shares in %.

    `trials` is a `trial_table`. Origins are told apart only where some images are inherited.
    """
    groups = animal_groups(candidates).value_counts().reindex(GROUPS, fill_value=0)
    sizes = {ALL_ANIMALS: len(candidates), **groups, NOT_ANIMALS: 0}
    origins = {ANY: trials}
    if (inherited := trials["inherited"]).any():
        origins |= {OWN: trials[~inherited], INHERITED: trials[inherited]}
    rows = [
        {"group": group, "origin": origin, "images": len(images)}
        | {"books": images["source"].nunique(), "candidates": sizes[group]}
        | _shares(images)
        for origin, table in origins.items()
        for group, images in _by_group(table)
        if len(images)
    ]
    return pd.DataFrame(rows).round(1)


def summary(quality: pd.DataFrame, from_starter: bool) -> list[str]:
    """The table's main rows as sentences."""
    sentences = []
    animals = quality.query("group == @ALL_ANIMALS")
    inherited = animals.query("origin == @INHERITED")["images"].sum()
    base = "the starter's" if from_starter else "the earlier model's"
    for row in animals.query("origin != @INHERITED").itertuples():
        whose = "plates" if row.origin == ANY else "of your own plates"
        if row.origin == ANY and inherited:
            whose += f" ({'all' if inherited == row.images else f'{inherited:,}'} of them {base})"
        right = f", and {row.safe_right:.0f}% of those were right" if row.safe_answer else ""
        sentences.append(
            f"On {row.images:,} {whose}, each left out of the fit, its first guess was the right "
            f"species for {row.first_species:.0f}% and in the right family for "
            f"{row.first_family:.0f}%. It gave {row.safe_answer:.0f}% a safe answer{right}."
        )
    return sentences


def _by_group(trials: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    yield ALL_ANIMALS, trials[trials["group"] != NOT_ANIMALS]
    for group in (*GROUPS, NOT_ANIMALS):
        yield group, trials[trials["group"] == group]


def _shares(images: pd.DataFrame) -> dict[str, float]:
    ranks, animals = images["safe_rank"], images[images["group"] != NOT_ANIMALS]
    hits = {
        "first_species": animals["first_species"],
        "first_family": animals["first_family"],
        "safe_answer": ranks.notna(),
        "safe_order": ranks.isin(LEVELS[ORDER:]),
        "safe_family": ranks.isin(LEVELS[FAMILY:]),
        "safe_right": animals["safe_right"].dropna().astype(bool),
        "turned_away": images["turned_away"],
    } | {f"ends_at_{rank}": ranks == rank for rank in LEVELS}
    shares = {name: 100 * hit.mean() for name, hit in hits.items()}
    for name in WITH_INTERVALS:
        shares[f"{name}_low"], shares[f"{name}_high"] = share_interval(hits[name].to_numpy())
    return shares
