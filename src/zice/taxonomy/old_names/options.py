"""What each old name may mean, with the evidence of its text and of its book.

An option is a species, an unnamed species of a genus or family, or none of these.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import OSA

from zice.arrays import Bools, Floats, Ints
from zice.ranks import CLASS, FAMILY, GENUS, LEVELS, ORDER, SPECIES
from zice.taxonomy.old_names.index import TAXON_COLUMNS, NameIndex
from zice.taxonomy.old_names.stems import name_parts
from zice.taxonomy.tree import GAP, lineage_codes

NONE = 0  # the row of `taxa` that is no taxon
MIN_OPEN_SHARE = 0.15  # of an old genus's names, for a genus or family to be an option
NO_BOOKS = pd.DataFrame(columns=["name", "source", *LEVELS], dtype="str")


@dataclass(frozen=True)
class Options:
    """`pairs` and `terms` have a row for each option of each name, in the order of the names."""

    taxa: pd.DataFrame  # `TAXON_COLUMNS`
    pairs: pd.DataFrame  # `query`, `taxon` (a row of `taxa`), and `via`, the backbone's name
    terms: pd.DataFrame

    def where(self, kept: Bools) -> Self:
        pairs, terms = (table[kept].reset_index(drop=True) for table in (self.pairs, self.terms))
        return replace(self, pairs=pairs, terms=terms)


def find_options(asked: pd.DataFrame, index: NameIndex, known: pd.DataFrame = NO_BOOKS) -> Options:
    """`asked` has `name, source`. So have the `known` plates, with their lineages.

    A known plate is no evidence for its own name.
    """
    known = known.dropna(subset="source").drop_duplicates(["name", "source"])
    both = pd.concat([table[["name", "source"]] for table in (asked, known)], ignore_index=True)
    words = name_parts(both["name"])
    parts, count = words[: len(asked)], len(asked)
    named = _named(parts, index)
    placed = index.names[index.names["genus_stem"].isin(parts["genus_stem"])]
    placed = placed[["genus_stem", "taxon"]].drop_duplicates()

    # One table of taxa: none, the backbone's, the known plates', then their genera and families.
    used, rows = np.unique(np.concatenate([named["taxon"], placed["taxon"]]), return_inverse=True)
    named["taxon"], placed["taxon"] = np.split(rows + 1, [len(named)])
    listed = [pd.DataFrame(index=[NONE]), index.taxa.iloc[used], known]
    taxa = pd.concat([t.reindex(columns=TAXON_COLUMNS).astype("str") for t in listed])
    known_taxa = np.arange(len(taxa) - len(known), len(taxa))
    taxa, above = _with_higher(taxa.reset_index(drop=True))
    codes = lineage_codes(taxa)

    genera = pd.Index(words["genus_stem"].unique())
    genus, book = genera.get_indexer(words["genus_stem"]), pd.factorize(both["source"])[0] + 1
    name = words.groupby(["genus_stem", "stem"]).ngroup().to_numpy()
    in_book = book * len(genera) + genus
    backbone = _Usage(genus[:count], genera.get_indexer(placed["genus_stem"]), placed["taxon"])
    own_book = _Usage(in_book[:count], in_book[count:], known_taxa, name)
    whole_book = _Usage(book[:count], book[count:], known_taxa, name)

    higher = [usage.options(up) for usage in (backbone, own_book) for up in above]
    none = pd.DataFrame({"query": range(count), "taxon": NONE})
    pairs = pd.concat([named, *higher, none]).drop_duplicates(["query", "taxon"])
    pairs = pairs.sort_values("query", kind="stable", ignore_index=True)
    query, lineages = pairs["query"].to_numpy(), codes[pairs["taxon"]]
    is_species, is_none = lineages[:, SPECIES] != GAP, pairs["taxon"].to_numpy() == NONE
    is_genus = ~is_species & (lineages[:, GENUS] != GAP)
    is_family = ~(is_species | is_genus | is_none)

    terms = dict(pairs.drop(columns=["query", "taxon", "via"]).astype("float32").fillna(0))
    terms |= {"is_species": is_species, "is_genus": is_genus, "is_family": is_family}
    support = np.zeros(len(pairs))
    for label, usage in (("backbone", backbone), ("book", own_book)):
        for level in (CLASS, ORDER, FAMILY, GENUS):
            agree, total = usage.counts(query, lineages[:, level], codes[:, level])
            share = agree / total.clip(1)
            terms[f"{label}.{LEVELS[level]}"] = np.sqrt(share)
            if level >= FAMILY:
                own_rank = is_family if level == FAMILY else is_genus
                support = np.maximum(support, share * own_rank)
                terms[f"{label}.share * is_{LEVELS[level]}"] = agree / (total + 1) * own_rank
        terms[f"{label}.has_genus"] = (total > 0) & ~is_none
    agree, total = whole_book.counts(query, lineages[:, CLASS], codes[:, CLASS])
    terms["book.lacks_class"] = np.log1p(total) * (agree == 0) * (lineages[:, CLASS] != GAP)
    # A name without an epithet can only be one of the genera that bear it.
    bare = (parts["epithet"] == "").to_numpy()[query]
    printed = parts["genus"].array[query] == taxa["genus"].array[pairs["taxon"].to_numpy()]
    terms["same_name"] = terms["same_name"] + (bare & is_genus & printed)
    options = Options(taxa, pairs[["query", "taxon", "via"]], pd.DataFrame(terms, dtype="float32"))
    is_read = (parts["genus"] != "").to_numpy()[query]
    return options.where(is_none | is_read & (is_species | (support >= MIN_OPEN_SHARE)))


def _named(parts: pd.DataFrame, index: NameIndex) -> pd.DataFrame:
    """Each species that bears a like epithet, and how well the best of its names fits."""
    found = index.like(parts)
    given, name = parts.iloc[found["query"]], index.names.iloc[found["row"]]
    given, name = given.reset_index(drop=True), name.reset_index(drop=True)
    same_genus, same_epithet = given["genus"] == name["genus"], given["epithet"] == name["epithet"]
    genera = (table["genus_stem"].tolist() for table in (given, name))
    likeness = process.cpdist(*genera, scorer=OSA.normalized_similarity)
    cited = (given["author"] != "") & name["author"].notna()
    by = pd.Series(False, found.index)
    authors = zip(given["author"][cited], name["author"][cited].str.lower(), strict=True)
    by[cited] = np.array([surname in author for surname, author in authors], bool)
    terms = pd.DataFrame(
        {
            "same_name": same_genus & same_epithet,
            "same_epithet": same_epithet,
            "same_stem": ~found["misprint"],
            "like_genus": (2.5 * likeness - 1.5).clip(0) * ~found["misprint"],
            "accepted_name": name["is_accepted"],
            "same_author": by,
            "other_author": cited & ~by,
        },
        dtype="float32",
    ).assign(query=found["query"], taxon=name["taxon"])
    fit = terms["like_genus"] + terms["same_stem"] + terms["accepted_name"] / 2
    closest = fit.groupby([terms["query"], terms["taxon"]]).idxmax().to_numpy(int)
    best = terms.groupby(["query", "taxon"], as_index=False).max()
    best["other_author"] *= 1 - best["same_author"]
    best["via"] = name["name"].array[closest]
    taxa = index.taxa[["english", "names"]].iloc[best["taxon"]]
    # Early authors figured the species that are now best known, and they share the epithet's odds.
    best["has_english"] = taxa["english"].notna().to_numpy()
    best["log_names"] = np.log(taxa["names"].to_numpy())
    best["log_rivals"] = np.log(best.groupby("query")["taxon"].transform("size"))
    return best


def _with_higher(taxa: pd.DataFrame) -> tuple[pd.DataFrame, list[Ints]]:
    """With a row for each genus and family, and for each given row those two (or `NONE`)."""
    codes, tables, above = lineage_codes(taxa), [taxa], []
    for level in (GENUS, FAMILY):
        _, first, rows = np.unique(codes[:, level], return_index=True, return_inverse=True)
        above.append(np.where(codes[:, level] == GAP, NONE, rows + sum(map(len, tables))))
        tables.append(taxa.iloc[first][["kingdom", *LEVELS[: level + 1]]])
    return pd.concat(tables, ignore_index=True), above


class _Usage:
    """The taxa for which a group of names, such as those of one old genus, has been used."""

    def __init__(
        self, asked: Ints, groups: Ints, taxa: Ints | pd.Series, names: Ints | None = None
    ) -> None:
        """`names` numbers the asked names and then the uses, so that none vouches for itself."""
        self.asked, self.groups, self.taxa = asked, groups, np.asarray(taxa, int)
        self.keys = [(asked, groups)]
        if names is not None:
            keys = pd.factorize(np.concatenate([asked, groups]) * (len(names) + 1) + names)[0]
            self.keys.append((keys[: len(asked)], keys[len(asked) :]))

    def options(self, above: Ints) -> pd.DataFrame:
        uses = pd.DataFrame({"group": self.groups, "taxon": above[self.taxa]}).drop_duplicates()
        asked = pd.DataFrame({"group": self.asked, "query": range(len(self.asked))})
        return asked.merge(uses).drop(columns="group")

    def counts(self, query: Ints, taxon: Ints, codes: Ints) -> tuple[Floats, Floats]:
        """For each option, the uses in its `taxon`, and all uses. `codes` are of one level."""
        agree, total, width = np.zeros(len(query)), np.zeros(len(query)), int(codes.max()) + 2
        for sign, (asked, uses) in zip((1, -1), self.keys, strict=False):
            agree += sign * _count(uses * width + codes[self.taxa], asked[query] * width + taxon)
            total += sign * _count(uses, asked)[query]
        return agree * (taxon != GAP), total


def _count(values: Ints, wanted: Ints) -> Ints:
    return pd.Series(values).value_counts().reindex(wanted, fill_value=0).to_numpy()
