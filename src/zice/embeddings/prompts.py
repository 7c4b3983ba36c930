"""The texts by which an image-text model is told each species' names."""

from collections.abc import Sequence

import pandas as pd
import pyarrow.compute as pc

from zice.ranks import LINEAGE
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.matching import names_of

NAME_KINDS = ("species", "plain", "synonyms", "genus", "family", "order")
MAX_SYNONYMS = 4  # a text tower reads only some sixty tokens


def name_prompts(
    species: pd.DataFrame, backbone: Backbone, template: str, kinds: Sequence[str] = NAME_KINDS
) -> pd.DataFrame:
    """For each species (with lineage and `english`), a prompt of each of `kinds`.

    A taxon without an English name borrows the word for its group, such as "limpet", since the
    model seldom knows an obscure Latin name. A missing rank repeats the prompt before it.
    """
    words = group_words(species, backbone)
    english, latin = species["english"].fillna(words["genus"]), species["species"]

    def fill(names: pd.Series, latins: pd.Series, depth: int, last: pd.Series) -> pd.Series:
        lineages = species[list(LINEAGE[:depth])].fillna("").to_numpy().tolist()
        texts = [
            template.format(english=name, latin=taxon, lineage=" ".join(filter(None, [*up, end])))
            for name, taxon, up, end in zip(names, latins, lineages, last.fillna(""), strict=True)
        ]
        return pd.Series(texts, species.index, "str").where(latins.notna())

    epithets = latin.str.split().str[-1]
    prompts = {}
    for kind in kinds:
        if kind in LINEAGE:
            prompts[kind] = fill(words[kind], species[kind], LINEAGE.index(kind), species[kind])
        elif kind == "plain":
            prompts[kind] = (species["english"] + " " + latin).fillna(latin + " " + english)
        else:
            names = _old_names(latin, backbone) if kind == "synonyms" else latin
            prompts[kind] = fill(english, names, len(LINEAGE), epithets)
    return pd.DataFrame(prompts).ffill(axis=1)


def group_words(species: pd.DataFrame, backbone: Backbone) -> dict[str, pd.Series]:
    """For each rank, the commonest last word of the English names in each species' taxon.

    A taxon in which nothing has an English name takes its parent's word.
    """
    named = backbone.species(pc.field("english").is_valid())
    plain = named["english"].str.lower().str.replace(r"\(.*", "", regex=True)
    named["word"] = plain.str.extract(r"([a-z]+)\W*$")[0]
    found, words = {}, pd.Series("animal", species.index, "str")
    for rank in LINEAGE[1:]:
        counts = named.groupby([rank, "word"]).size().sort_values(ascending=False, kind="stable")
        commonest = counts.reset_index().drop_duplicates(rank).set_index(rank)["word"]
        found[rank] = words = species[rank].map(commonest).astype("str").fillna(words)
    return found


def _old_names(species: pd.Series, backbone: Backbone) -> pd.Series:
    def listed(own: str, *others: str) -> str:
        return ", ".join([name for name in others if name.count(" ") == 1][:MAX_SYNONYMS]) or own

    known = names_of(species, backbone)
    return species.map(lambda name: listed(*known[name]))
