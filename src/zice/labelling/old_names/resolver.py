"""Resolve old names from their text, their book and their picture, and try that on known plates."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from zice.arrays import Floats, Ints
from zice.config.models import Tree
from zice.labelling.final import NOT_ANIMAL, PLATE, Exemplars, inferred_rows
from zice.labelling.fitting import MIN_CALIBRATION_PLATES
from zice.labelling.old_names.looks import Looks, Naming
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.old_names.answers import answers, only_suggested
from zice.taxonomy.old_names.choice import Weights, probabilities
from zice.taxonomy.old_names.index import TAXON_COLUMNS, NameIndex
from zice.taxonomy.old_names.options import NO_BOOKS, Options, find_options
from zice.taxonomy.old_names.stems import name_parts

FOLDS = 10
MAX_CASES = 1000  # far more than some forty weights need


@dataclass(frozen=True)
class Cases:
    """Plates of known species, whose names were hidden from the backbone."""

    options: Options
    truths: pd.DataFrame
    folds: Ints


class Resolver:
    def __init__(
        self,
        backbone: Backbone,
        exemplars: Exemplars,
        naming: Naming | None,
        settings: Tree,
        known: pd.DataFrame = NO_BOOKS,
    ) -> None:
        """`known` has the `name, source` and lineage of the plates whose names matched."""
        self.backbone, self.naming, self.settings, self.known = backbone, naming, settings, known
        # A guess is no evidence for the next one.
        sure = (exemplars.table["kind"] != NOT_ANIMAL).to_numpy() & ~inferred_rows(exemplars.table)
        self.exemplars = Exemplars(exemplars.table[sure], exemplars.features[sure])

    @property
    def can_infer(self) -> bool:
        """With fewer plates, any picture suits their few taxa, and the probabilities mislead."""
        return len(self.exemplars.of_kind(PLATE)) >= MIN_CALIBRATION_PLATES

    def resolve(self, asked: pd.DataFrame, features: Floats, weights: Weights) -> pd.DataFrame:
        """The `answers` for plates with `name, source`, and features of unit length."""
        index = NameIndex.read(self.backbone, asked=asked["name"])

        def answer(rows: Ints, known: pd.DataFrame) -> pd.DataFrame:
            options = find_options(asked.iloc[rows], index, known)
            options = self._with_pictures(options, features[rows])
            return answers(options, probabilities(options, weights)).set_axis(rows)

        found = answer(np.arange(len(asked)), self.known)
        # The names just resolved show what their genus means in their book.
        settled = found[TAXON_COLUMNS].join(asked[["name", "source"]].reset_index(drop=True))
        uses = settled["source"] + " " + name_parts(settled["name"])["genus_stem"]
        is_open = found["species"].isna()
        if len(again := np.flatnonzero(is_open & uses.isin(uses[~is_open].dropna()))):
            second = answer(again, pd.concat([self.known, settled[~is_open]]))
            found = pd.concat([found.drop(again), second]).sort_index()
        return (found if self.can_infer else only_suggested(found)).set_axis(asked.index)

    def cases(self, plates: pd.DataFrame, features: Floats) -> Cases:
        """Ask about plates with `name, source, digest` and their true lineage.

        All their names are hidden. Plates that share a name leave the evidence together, since an
        unmatched name leaves all its plates unmatched.
        """
        parts = name_parts(plates["name"])
        hidden = parts["genus"] + " " + parts["epithet"]
        index = NameIndex.read(self.backbone, hidden, plates["name"])
        names = parts.groupby(["genus_stem", "stem"]).ngroup().to_numpy()
        folds = np.random.default_rng(0).permutation(names.max() + 1)[names] % FOLDS
        by_digest = dict(zip(plates["digest"], folds, strict=True))
        leaves = self.exemplars.table["digest"].map(by_digest).to_numpy(float)

        rows = np.random.default_rng(0).permutation(len(plates))[:MAX_CASES]
        options = find_options(plates.iloc[rows], index, self.known)
        looks = Looks(options, self.exemplars, self.naming, self.settings)
        groups = folds[rows] if np.isfinite(leaves).any() else 0 * rows
        terms = [
            looks.terms(pairs, features[rows], leaves != fold)
            for fold, pairs in options.pairs.groupby(groups[options.pairs["query"]])
        ]
        options = replace(options, terms=options.terms.join(pd.concat(terms)))
        return Cases(options, plates.iloc[rows].reset_index(drop=True), folds[rows])

    def _with_pictures(self, options: Options, features: Floats) -> Options:
        looks = Looks(options, self.exemplars, self.naming, self.settings)
        terms = looks.terms(options.pairs, features, np.ones(len(self.exemplars.table), bool))
        return replace(options, terms=options.terms.join(terms))
