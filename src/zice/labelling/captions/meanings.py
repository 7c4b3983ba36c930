"""Use the name that comes with a scan: say what it means today, and where the picture disagrees."""

from dataclasses import replace

import numpy as np
import pandas as pd

from zice.arrays import Floats
from zice.config.models import Tree
from zice.dataset.inferred import OPEN_OUTCOMES
from zice.labelling.judge import NO_ANIMAL, Verdict
from zice.labelling.model import SavedModel
from zice.labelling.old_names.looks import stored_names
from zice.labelling.old_names.resolver import Resolver
from zice.ranks import LEVELS
from zice.taxonomy.matching import match_names
from zice.taxonomy.old_names.choice import packaged_weights
from zice.taxonomy.old_names.suggestions import text_answers

CONTRADICTED = "the picture contradicts the name"
MIN_TEXT_PROBABILITY = 0.95  # of a species, for an old name to be held against its picture


def meanings(
    model: SavedModel, captions: pd.DataFrame, features: list[Floats | None]
) -> pd.DataFrame:
    """The lineage that each `name` stands for. An old name needs its scan's features.

    Where the picture bears out no meaning, a name whose text is plain keeps the genus and the ranks
    above, so that the picture can contradict it.
    """
    captions = captions.reindex(columns=["name", "source"]).astype("str").reset_index(drop=True)
    backbone, fitted = model.backbone, model.fitted
    matches = match_names(captions["name"].fillna(""), backbone, suggest=False)
    is_read = np.array([row is not None for row in features], bool)
    is_open = matches["outcome"].isin(OPEN_OUTCOMES) & captions["name"].notna() & is_read
    # Format 1 kept too little of its plates.
    if is_open.any() and "listed" in fitted.species:
        known = matches.assign(source=captions["source"]).dropna(subset="phylum")
        resolver = Resolver(backbone, fitted.exemplars, stored_names(fitted), Tree(), known)
        rows = np.array([features[row] for row in np.flatnonzero(is_open)])
        found = resolver.resolve(captions[is_open], rows, packaged_weights("pictures"))
        matches.loc[is_open, list(LEVELS)] = found[list(LEVELS)]
        if len(left := found.index[found["rank"].isna()]):
            read = text_answers(captions["name"][left], backbone)
            plain = read[read["species"].notna() & (read["probability"] >= MIN_TEXT_PROBABILITY)]
            matches.loc[plain.index, list(LEVELS[:-1])] = plain[list(LEVELS[:-1])]
    return matches[list(LEVELS)]


def checked(verdicts: list[Verdict], named: pd.DataFrame, species: pd.DataFrame) -> list[Verdict]:
    """With `caption_species`. Where name and safe answer exclude each other, neither stands."""
    ranks = {verdict.safe_rank for verdict in verdicts if verdict.safe_rank}
    members = {
        rank: species.dropna(subset=rank).groupby(rank)[list(LEVELS)].first().to_dict("index")
        for rank in ranks
    }
    results = []
    for verdict, lineage in zip(verdicts, named.fillna("").to_dict("records"), strict=True):
        rank, taxon = verdict.safe_rank, verdict.safe_taxon
        if rank and (clash := _clash(lineage, members[rank][taxon], rank)):
            reason = f"{CONTRADICTED}: it looks like {taxon}, and the name is of {clash}"
            cleared = replace(verdict, safe_rank=None, safe_taxon=None, safe_probability=None)
            results.append(replace(cleared, withheld=reason, contradicted=True))
        elif verdict.withheld == NO_ANIMAL:
            results.append(verdict)
        else:
            results.append(replace(verdict, caption_species=lineage["species"] or None))
    return results


def _clash(named: dict[str, str], seen: dict[str, str], rank: str) -> str | None:
    """The name's taxon at the finest rank that both fill, if the picture's is another."""
    for level in reversed(LEVELS[: LEVELS.index(rank) + 1]):
        if named[level] and pd.notna(seen[level]):
            return named[level] if named[level] != seen[level] else None
    return None
