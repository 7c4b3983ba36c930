"""The evidence of the picture: how well a plate suits each option of its name."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from zice.arrays import Bools, Floats, Ints, unit_rows
from zice.config.models import Tree
from zice.embeddings.prompts import name_prompts
from zice.labelling.final import PLATE, Exemplars, FinalModel
from zice.labelling.ranker import PROMPT_COLUMNS, Encode
from zice.models.base import NAME_SCALE, Evidence
from zice.models.tree.image_terms import COSINE_SCALE, finest_pictured
from zice.models.tree.name_terms import name_hubness
from zice.models.tree.posterior import tree_posterior
from zice.models.tree.whitening import whitened
from zice.ranks import FAMILY, LEVELS, ORDER
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.old_names.index import TAXON_COLUMNS
from zice.taxonomy.old_names.options import NONE, Options
from zice.taxonomy.tree import GAP, lineage_codes

HUBNESS_WEIGHT = 0.5
NAME_WEIGHT = 0.6  # beside the tree's cosine, in finding the taxa that a plate is most like
MAX_GAP = 12  # in logits; a worse fit says no more
AGREEING_GAP = 2
BLOCK = 512


@dataclass(frozen=True)
class NameVectors:
    """Only a species with an English name has its own, so being pictured never earns one."""

    vectors: Floats
    own: Ints  # for each taxon a row, or -1
    family: Ints


Naming = Callable[[pd.DataFrame], NameVectors]


def stored_names(model: FinalModel) -> Naming | None:
    """Those that a model holds, so that nothing is encoded."""
    if not (names := model.ranker.names):
        return None

    def naming(taxa: pd.DataFrame) -> NameVectors:
        rows = {}
        for rank, needed in (("species", "english"), ("family", "family")):
            known = model.species.dropna(subset=needed).drop_duplicates(rank)
            found = names.prompts.get_indexer(known[PROMPT_COLUMNS[rank]])
            rows[rank] = np.append(found, -1)[pd.Index(known[rank]).get_indexer(taxa[rank])]
        used, new = np.unique([rows["species"], rows["family"]], return_inverse=True)
        return NameVectors(names.vectors[used], *np.where(used[new] < 0, -1, new).reshape(2, -1))

    return naming


def encoded_names(backbone: Backbone, template: str, encode: Encode) -> Naming:
    def naming(taxa: pd.DataFrame) -> NameVectors:
        prompts = name_prompts(taxa, backbone, template, ["family", "species"])
        own = prompts["species"].where(taxa["english"].notna() & taxa["species"].notna())
        rows, distinct = pd.factorize(pd.concat([own, prompts["family"]]))
        return NameVectors(encode(distinct), *rows.reshape(2, -1))

    return naming


class Looks:
    """Each term is a gap: how far an option falls short of the pictured taxon that suits best."""

    def __init__(
        self, options: Options, exemplars: Exemplars, naming: Naming | None, settings: Tree
    ) -> None:
        self.exemplars, self.settings = exemplars, settings
        used = np.unique(options.pairs["taxon"])
        self.rows = np.zeros(len(options.taxa), int)
        self.rows[used] = np.arange(len(used))
        tables = [options.taxa.iloc[used], exemplars.table]
        taxa = pd.concat([table[TAXON_COLUMNS] for table in tables], ignore_index=True)
        self.codes, self.count = lineage_codes(taxa), len(used)
        self.names = naming(taxa) if naming else None

    def terms(self, pairs: pd.DataFrame, features: Floats, kept: Bools) -> pd.DataFrame:
        """For `pairs`, whose queries are rows of `features`, from the `kept` exemplars alone."""
        images, lineages = self.exemplars.features[kept], self.codes[self.count :][kept]
        is_plate = (self.exemplars.table["kind"] == PLATE).to_numpy()[kept]
        kinds = [Evidence(images[rows], lineages[rows]) for rows in (is_plate, ~is_plate)]
        whiten, *parts = whitened(kinds[0], kinds[1], self.settings.shrinkage)
        taxa, prototype = finest_pictured(self.codes, lineages)
        ordered = np.vstack([kind.lineages for kind in kinds])
        posterior = tree_posterior(np.vstack(parts), ordered, taxa, self.settings.variances)
        pictured = self.count + np.flatnonzero(kept)[np.unique(lineages, True, axis=0)[1]]

        query, taxon = pairs["query"].to_numpy(), self.rows[pairs["taxon"]]
        means = COSINE_SCALE * unit_rows(posterior.means)
        spaces = [_Space(means, np.zeros(len(means), np.float32), whiten, prototype, 1)]
        if names := self.names:
            vectors = NAME_SCALE * np.vstack([names.vectors, 0 * names.vectors[:1]])
            offsets = -HUBNESS_WEIGHT * name_hubness(vectors, kinds[0].features)
            own = np.where(names.own < 0, names.family, names.own)
            spaces.append(_Space(vectors, offsets, unit_rows, own, NAME_WEIGHT))

        blocks = []
        for asked in np.array_split(distinct := np.unique(query), -(-len(distinct) // BLOCK)):
            part = slice(*np.searchsorted(query, [asked[0], asked[-1] + 1]))
            rows = np.searchsorted(asked, query[part])
            blocks.append(self._gaps(spaces, features[asked], rows, taxon[part], pictured))
        terms = pd.concat(blocks, ignore_index=True)
        length = np.linalg.norm(posterior.means, axis=1)[prototype[taxon]]
        terms["tree * length"], terms["length"] = terms["tree"] * length, length
        terms["pictured"] = posterior.observed[prototype[taxon]]
        terms["agrees"] = terms[LEVELS[ORDER]] > -AGREEING_GAP
        terms = terms.astype("float32").mul(pairs["taxon"].to_numpy() != NONE, axis=0)
        return terms.add_prefix("picture.").set_axis(pairs.index)

    def _gaps(
        self, spaces: list[_Space], features: Floats, image: Ints, taxon: Ints, pictured: Ints
    ) -> pd.DataFrame:
        embedded = [space.embed(features) for space in spaces]
        scores = [s.scores(x, pictured) for s, x in zip(spaces, embedded, strict=True)]

        def gap(number: int, rows: Ints) -> Floats:
            own = spaces[number].paired(embedded[number], image, rows)
            return (own - scores[number].max(axis=1)[image]).clip(-MAX_GAP)

        gaps: dict[str, np.ndarray] = {"tree": gap(0, spaces[0].rows[taxon])}
        if self.names:
            for kind, rows in (("own", self.names.own), ("family", self.names.family)):
                gaps[f"{kind}_name"] = gap(1, rows[taxon]) * (rows[taxon] >= 0)
                gaps[f"has_{kind}_name"] = rows[taxon] >= 0

        joint = sum(space.weight * part for space, part in zip(spaces, scores, strict=True))
        joint = (joint - np.max(joint, axis=1, keepdims=True)).clip(-MAX_GAP)
        # A taxon without pictures fits as its parent does.
        best = np.full(len(taxon), -MAX_GAP / 2)
        for level in range(FAMILY + 1):
            order = np.argsort(self.codes[pictured, level])
            known, starts = np.unique(self.codes[pictured[order], level], return_index=True)
            columns = pd.Index(known).get_indexer(wanted := self.codes[taxon, level])
            within = np.maximum.reduceat(joint[:, order], starts, axis=1)[image, columns]
            gaps[LEVELS[level]] = best = np.where((columns >= 0) & (wanted != GAP), within, best)
        return pd.DataFrame(gaps)


@dataclass(frozen=True)
class _Space:
    """Vectors to compare plates with: the tree's prototypes, or names."""

    vectors: Floats
    offsets: Floats
    embed: Callable[[Floats], Floats]
    rows: Ints  # each taxon's vector
    weight: float

    def scores(self, images: Floats, taxa: Ints) -> Floats:
        return images @ self.vectors[self.rows[taxa]].T + self.offsets[self.rows[taxa]]

    def paired(self, images: Floats, image: Ints, rows: Ints) -> Floats:
        """The score of each of `rows` for its own `image`. Those come in order."""
        parts = np.split(rows, np.searchsorted(image, np.arange(1, len(images))))
        products = [self.vectors[part] @ x for part, x in zip(parts, images, strict=True)]
        return np.concatenate(products) + self.offsets[rows]
