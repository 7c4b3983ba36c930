"""How well hidden names are resolved, in %."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import Floats
from zice.config.data import Collection
from zice.errors import ZiceError
from zice.labelling.building import with_digests
from zice.labelling.old_names.resolver import Cases
from zice.ranks import LINEAGE
from zice.sources.catalogue import read_collection
from zice.storage.tables import read_table
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.matching import match_names
from zice.taxonomy.old_names.answers import answers, top_species
from zice.taxonomy.old_names.choice import SET_BY_HAND, fit_weights, probabilities


def cross_fitted(cases: Cases) -> Floats:
    """Each option's probability, by weights that were fitted on the other folds alone."""
    folds = cases.folds[cases.options.pairs["query"]]
    shares = np.zeros(len(folds))
    for fold in np.unique(folds):
        weights = fit_weights(cases.options.where(folds != fold), cases.truths, SET_BY_HAND)
        shares[folds == fold] = probabilities(cases.options.where(folds == fold), weights)
    return shares


def figures(cases: Cases, shares: Floats) -> dict[str, float]:
    """`higher` is for names that get only a genus or family."""
    found, truths = answers(cases.options, shares), cases.truths
    top = top_species(cases.options, shares)
    resolved, higher = found["rank"] == "species", found["rank"].isin(["genus", "family"])
    taxon = found["genus"].fillna(found["family"])
    hits = {
        "coverage": resolved,
        "precision": (found["species"] == truths["species"])[resolved],
        "top3": truths.index.isin(
            top["query"][top["species"] == truths["species"].array[top["query"].to_numpy()]]
        ),
        "higher_coverage": higher,
        "higher_precision": ((taxon == truths["genus"]) | (taxon == truths["family"]))[higher],
    }
    return {metric: 100 * float(hit.mean()) for metric, hit in hits.items() if len(hit)}


def weights_of(cases: Cases) -> dict[str, dict[str, float]]:
    """Fitted on all cases, in the layout of the packaged weights."""
    terms = cases.options.terms
    text = replace(cases.options, terms=terms.loc[:, ~terms.columns.str.match(r"picture|book")])
    kinds = {"pictures": cases.options, "text": text}
    return {kind: fit_weights(part, cases.truths, SET_BY_HAND) for kind, part in kinds.items()}


def printed_plates(path: Path, backbone: Backbone, cache: Path) -> pd.DataFrame:
    """The plates of a table whose `printed_name` is not their `name`, which gives the truth."""
    printed = read_table(path, ["file"], ["name"], ["printed_name"])["printed_name"]
    plates = read_collection(Collection(path=path))
    truths = match_names(plates["name"], backbone, suggest=False)[["species", *LINEAGE]]
    chosen = truths["species"].notna() & printed.notna() & (printed != plates["name"])
    plates = plates.join(truths).assign(name=printed)[chosen]
    if plates.empty:
        raise ZiceError(f"{path} has no `printed_name` beside another `name` of a species.")
    return with_digests(plates, "taxonomy.printed_names", cache)
