"""From the probabilities of a name's options to its answer, its reason and its suggestions."""

import pandas as pd

from zice.arrays import Floats
from zice.ranks import LEVELS, LINEAGE
from zice.taxonomy.old_names.index import TAXON_COLUMNS
from zice.taxonomy.old_names.options import Options

MIN_PROBABILITY = {"family": 0.95, "genus": 0.95, "species": 0.7}
MIN_SUGGESTED = 0.01
MIN_COUNTED = 1e-4
SUGGESTIONS = 3
REASONS = {
    "same_author": "the author agrees",
    "backbone.family": "the backbone has the old genus in this family",
    "book.family": "the book uses the old genus for this family",
}
ANSWER_TYPES = dict.fromkeys([*TAXON_COLUMNS, "rank", "reason"], "str") | {"probability": "float"}
TYPES = ANSWER_TYPES | {"likeliest": "str", "likeliest_probability": "float", "suggestions": "str"}
NO_ANSWERS = pd.DataFrame(columns=list(TYPES)).astype(TYPES)


def answers(options: Options, shares: Floats) -> pd.DataFrame:
    """A row for each name, with the finest taxon that is likely enough, if any.

    That fills `rank`, `TAXON_COLUMNS`, `probability` and `reason`. Every name may have a
    `likeliest` species, with `likeliest_probability`, and the first three as `suggestions`.
    """
    pairs = options.pairs.assign(probability=shares)[shares >= MIN_COUNTED]
    pairs = pairs.join(options.taxa, on="taxon").sort_values("probability", ascending=False)
    found = []
    for rank, least in MIN_PROBABILITY.items():
        ranks = [*LINEAGE, "species"][: LEVELS.index(rank) + 2]
        members = pairs.dropna(subset=rank)
        total = members.groupby(["query", *ranks], dropna=False)["probability"].transform("sum")
        sure = members.assign(probability=total, rank=rank)[total >= least].drop_duplicates("query")
        kept = [*ranks, *(["english"] if rank == "species" else []), "query", "rank", "probability"]
        found.append(sure[kept].assign(reason=_reasons(sure, options.terms.loc[sure.index])))
    table = pd.concat(found).drop_duplicates("query", keep="last").set_index("query")

    top = top_species(options, shares).query("probability >= @MIN_SUGGESTED")
    first = top.drop_duplicates("query").set_index("query")
    percent = (100 * top["probability"]).round().clip(upper=99).astype(int).astype("str")
    listed = (top["species"] + " (" + percent + "%); ").groupby(top["query"]).sum()
    table = table.reindex(options.pairs["query"].unique()).assign(
        likeliest=first["species"],
        likeliest_probability=first["probability"],
        suggestions=listed.str.removesuffix("; "),
    )
    return table.astype(TYPES)


def only_suggested(found: pd.DataFrame) -> pd.DataFrame:
    """The same suggestions, with no answer."""
    return found.assign(**dict.fromkeys(ANSWER_TYPES)).astype(TYPES)


def top_species(options: Options, shares: Floats) -> pd.DataFrame:
    """`query, species, probability` of each name's likeliest species, the likeliest first."""
    pairs = options.pairs.assign(probability=shares)[options.terms["is_species"] > 0]
    top = pairs.sort_values("probability", ascending=False).groupby("query").head(SUGGESTIONS)
    return top.join(options.taxa["species"], on="taxon")


def _reasons(pairs: pd.DataFrame, terms: pd.DataFrame) -> pd.Series:
    form = pd.Series("a likely misprint of ", pairs.index, "str")
    form = form.mask(terms["same_stem"] > 0, "the epithet of ")
    form = form.mask(terms["same_name"] > 0, "one meaning of ")
    reasons = (form + pairs["via"].astype("str")).where(pairs["rank"] == "species")
    reasons = reasons.fillna("the species stays open")
    for term, reason in REASONS.items():
        reasons = reasons.mask(terms[term] > 0, reasons + f"; {reason}")
    if "picture.agrees" in terms:
        reasons = reasons.mask(terms["picture.agrees"] > 0, reasons + "; the picture agrees")
    return reasons
