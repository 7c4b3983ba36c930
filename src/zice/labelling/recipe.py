"""How the model to label with is fitted to any part of its exemplars, and tried on the rest."""

import numpy as np
import pandas as pd

from zice.arrays import Bools, Floats, Ints
from zice.config.models import Tree
from zice.evaluation.safe import Guesses
from zice.labelling.content import ContentModel
from zice.labelling.final import (
    NOT_ANIMAL,
    PHOTOGRAPH,
    PLATE,
    Exemplars,
    FinalModel,
    familiarity,
    inferred_rows,
    must_be_sure,
)
from zice.labelling.ranker import KnownNames, Ranker, distinct_prompts, names_of_species
from zice.labelling.trials import Trials
from zice.models.base import Evidence, Samples, Task
from zice.models.tree import model as tree
from zice.models.tree.folds import FOLDS, NO_FOLD, Folds
from zice.models.tree.name_terms import name_hubness
from zice.ranks import LEVELS, LINEAGE
from zice.taxonomy.tree import distinct_taxa, lineage_codes

MAX_QUERIES = 2000  # of each fold; more would not calibrate better
MIN_STACKING_PLATES = 20  # with fewer, the weights stay as they start
MIN_CLASS_PLATES = 100  # with fewer, a class counts as hardly seen
BLOCK = 128


class Recipe:
    def __init__(
        self,
        exemplars: Exemplars,
        species: pd.DataFrame,
        settings: Tree,
        name_vectors: Floats | None,
        subjects: Floats | None,
    ) -> None:
        self.exemplars, self.settings, self.subjects = exemplars, settings, subjects
        table = exemplars.table
        self.kinds = table["kind"].to_numpy()
        self.species = species.reset_index(drop=True)
        self.classes = pd.concat([self.species, distinct_taxa(table, LINEAGE)], ignore_index=True)
        self.is_species = self.classes.index < len(species)
        self.listed = self.classes["listed"].eq(True).to_numpy()
        self.is_wide = bool(self.listed.any())
        codes = lineage_codes(pd.concat([part[list(LEVELS)] for part in (self.classes, table)]))
        self.class_lineages, self.lineages = np.split(codes, [len(self.classes)])
        self.labels = pd.Index(species["species"]).get_indexer(table["species"])
        # Many reviewed plates are there because the model got them right, so they are never asked.
        self.asked = (self.kinds == PLATE) & (self.labels >= 0) & ~table["reviewed"].to_numpy()
        # An inferred name may be wrong, and was chosen for suiting the picture.
        self.asked &= ~inferred_rows(table)
        self.folds = book_folds(table["source"], self.asked, self.kinds)
        # A person's "not an animal" is mostly one that the model got wrong, so it is no fair trial.
        self.folds[(self.kinds == NOT_ANIMAL) & table["reviewed"].to_numpy()] = NO_FOLD
        self.prompts, self.names = pd.Index([]), None
        if name_vectors is not None:
            self.prompts = distinct_prompts(species)
            self.names = names_of_species(self.classes, self.prompts, name_vectors)

    def fit(self, kept: Bools) -> FinalModel:
        """An uncalibrated model. Its `species` keep their index in `self.species`."""
        features = self.exemplars.features
        plates = kept & (self.kinds == PLATE)
        task, folds = self._task(plates)
        terms = tree.terms_of(task, self.settings)
        pictured = terms.images.seen | terms.images.photographed
        weights = terms.start_weights()
        if self.settings.stacking and folds.asked.sum() >= MIN_STACKING_PLATES:
            listed = self.listed if self.is_wide else self.is_species
            weights, bias = tree.stack(task, self.settings, folds, listed)
            # Among tens of thousands of species, having been drawn before is real evidence.
            weights = weights if self.is_wide else tree.with_seen_bias(weights, bias)

        names, content = None, None
        if self.names:
            hubness = name_hubness(self.names.vectors[:], task.train.features)
            names = KnownNames(self.prompts, self.names.vectors, hubness, weights)
        if self.subjects is not None:
            not_animals = features[kept & (self.kinds == NOT_ANIMAL)]
            content = ContentModel.fit(self.subjects, features[plates], not_animals)
        rows = np.flatnonzero(pictured | ~self.is_species)
        singletons = (np.bincount(task.train.labels) == 1).sum()
        ranker = Ranker(
            taxa=self.classes.loc[rows, ["species", *LINEAGE]].reset_index(drop=True),
            prototypes=terms.images.terms.prototypes(weights, rows).astype(np.float64),
            whiten=terms.images.whiten,
            unknown_species=float(max((self.listed & ~pictured).sum(), singletons / FOLDS, 1)),
            names=names,
        )
        return FinalModel(
            ranker=ranker,
            species=self._candidates(pictured | self.listed, plates),
            exemplars=self.exemplars,
            calibration=None,
            content=content,
            min_familiarity=None,
        )

    def trial(self, fold: int) -> Trials:
        """Repeat the whole fit without a fold, and ask about it as about new scans."""
        kept = self.folds != fold
        model, random = self.fit(kept), np.random.default_rng(0)
        asked = random.permutation(np.flatnonzero(~kept & self.asked))[:MAX_QUERIES]
        rows = np.concatenate([asked, np.flatnonzero(~kept & (self.kinds == NOT_ANIMAL))])
        features, lineages = self.exemplars.features[rows], self.class_lineages[model.species.index]
        candidates, parts, firsts = model.ranker.candidates(model.species), [], []
        for block in np.split(features, range(BLOCK, len(rows), BLOCK)):
            scores = candidates.scores(block)
            parts.append(Guesses.of(scores, lineages))
            firsts.append(lineages[scores.argmax(axis=1)])
        guesses = Guesses.join(parts)
        known = (self.exemplars.features[kept & (self.kinds == k)] for k in (PLATE, NOT_ANIMAL))
        return Trials(
            rows=rows,
            folds=np.full(len(rows), fold),
            is_animal=self.kinds[rows] == PLATE,
            truths=self.lineages[rows],
            first_guesses=np.vstack(firsts),
            guesses=guesses,
            must_be_sure=must_be_sure(guesses, model.species, lineages),
            animal_odds=model.content.animal_odds(features) if model.content else 0 * rows,
            familiarity=familiarity(features, *known),
            passed=np.ones(len(rows), bool),
        )

    def _task(self, plates: Bools) -> tuple[Task, Folds]:
        features = self.exemplars.features
        named, coarse = plates & (self.labels >= 0), plates & (self.labels < 0)
        photographs = self.kinds == PHOTOGRAPH
        task = Task(
            train=Samples(features[named], self.labels[named]),
            validation=Samples(features[:0], self.labels[:0]),
            lineages=self.class_lineages,
            embeddings={},
            coarse=Evidence(features[coarse], self.lineages[coarse]),
            photographs=Evidence(features[photographs], self.lineages[photographs]),
            names=self.names,
        )
        order = np.concatenate([np.flatnonzero(named), np.flatnonzero(coarse)])
        return task, Folds(self.folds[order], self.asked[order])

    def _candidates(self, chosen: Bools, plates: Bools) -> pd.DataFrame:
        species, ranks = self.species[chosen[self.is_species]], ["phylum", "class"]
        counts = self.exemplars.table[plates][ranks].fillna("").value_counts()
        of_class = counts.reindex(pd.MultiIndex.from_frame(species[ranks].fillna("")), fill_value=0)
        return species.assign(hardly_seen=of_class.to_numpy() < MIN_CLASS_PLATES)


def book_folds(books: pd.Series, asked: Bools, kinds: np.ndarray) -> Ints:
    """A fold for each exemplar. Whole books leave together, so the reliability holds on new ones.

    A book with more than half of the plates is divided, and so are all if there are too few.
    """
    books, folds = books.fillna(""), np.full(len(books), NO_FOLD)
    for chosen in (asked, kinds == NOT_ANIMAL):
        chosen = chosen & (folds == NO_FOLD)
        sizes = books[chosen].value_counts()
        whole = sizes.index[sizes <= chosen.sum() / 2]
        if len(whole) >= FOLDS:
            # Imported late, since labelling and search load this module and never get here.
            from sklearn.model_selection import GroupKFold

            groups = books[chosen & books.isin(whole)]
            free = (folds == NO_FOLD) & (kinds != PHOTOGRAPH)
            for fold, (_, rows) in enumerate(GroupKFold(FOLDS).split(groups, groups=groups)):
                folds[books.isin(groups.iloc[rows]) & free] = fold
        rest = chosen & (folds == NO_FOLD)
        folds[rest] = np.random.default_rng(0).permutation(rest.sum()) % FOLDS
    return folds
