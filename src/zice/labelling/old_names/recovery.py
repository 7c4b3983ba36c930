"""Infer the names of a collection's open plates."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from zice.arrays import Floats, unit_rows
from zice.config.encoders import Encoder
from zice.config.models import Tree
from zice.embeddings.text_tower import TextTower
from zice.images.inspection import load_crops
from zice.labelling.building import own_exemplars, with_inherited
from zice.labelling.final import PHOTOGRAPH, PLATE, FinalModel
from zice.labelling.old_names.looks import encoded_names, stored_names
from zice.labelling.old_names.resolver import Cases, Resolver
from zice.study.tasks import ModelInputs
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.old_names.choice import Weights, fit_weights, packaged_weights

MIN_CASES = 20


@dataclass(frozen=True, kw_only=True)
class Recovery:
    inputs: ModelInputs
    tree: Tree
    encoder: Encoder
    weights: Path
    backbone: Backbone
    cache: Path
    base: FinalModel | None = None  # a model whose plates and names add to the collection's

    @cached_property
    def resolver(self) -> Resolver:
        inputs, plates, naming = self.inputs, self.inputs.dataset.plates, None
        exemplars = own_exemplars(
            {
                PLATE: (plates, inputs.features.of(plates)),
                PHOTOGRAPH: (inputs.photographs, inputs.photograph_features),
            }
        )
        if self.base:
            exemplars = with_inherited(exemplars, self.base, self.backbone)
            naming = stored_names(self.base)
        elif self.encoder.reads_names and "names" in self.tree.sources:
            tower = TextTower(self.weights, self.encoder, self.cache)
            naming = encoded_names(self.backbone, self.encoder.prompt, tower)
        return Resolver(self.backbone, exemplars, naming, self.tree, plates)

    def synonym_cases(self) -> Cases | None:
        """The plates that are captioned with a synonym, unless they are too few."""
        plates = self.inputs.dataset.plates
        corrected = plates["notes"].str.startswith("corrected to")
        plates = plates[(plates["outcome"] == "synonym") & ~corrected]
        if plates["name"].nunique() < MIN_CASES:
            return None
        return self.resolver.cases(plates, unit_rows(self.inputs.features.of(plates).astype("f4")))

    def fitted_weights(self) -> Weights:
        """The packaged ones, moved as far as the collection's own synonyms warrant."""
        start, cases = packaged_weights("pictures"), self.synonym_cases()
        return fit_weights(cases.options, cases.truths, start) if cases else start

    def features(self, images: pd.DataFrame, crops: Path | None = None) -> Floats:
        """A unit row for each row of `path, digest`."""
        from zice.pages.features import drawing_features

        boxes = load_crops(crops) if crops else None
        matrix, rows = drawing_features(images, self.weights, self.encoder, self.cache, crops=boxes)
        first = rows.drop_duplicates("digest").reset_index().set_index("digest")["index"]
        return unit_rows(matrix[first[images["digest"]]].astype(np.float32))
