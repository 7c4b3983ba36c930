"""Save the model to label with, in a folder that needs nothing else."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from zice.config.encoders import Encoder
from zice.config.models import Tree
from zice.config.study import SavedModelSettings
from zice.labelling.building import (
    not_animal_images,
    own_exemplars,
    rejections_of,
    with_not_animals,
)
from zice.labelling.final import NOT_ANIMAL, PHOTOGRAPH, PLATE
from zice.labelling.making import ModelMaker
from zice.labelling.rejections import Rejections
from zice.labelling.thumbnails import with_thumbnails
from zice.storage.artifacts import load_matrix
from zice.study.inputs import ModelInputFiles
from zice.taxonomy.backbone import Backbone


def run(
    tree: Tree,
    settings: SavedModelSettings,
    encoder: Encoder,
    reliability: float,
    synthetic: bool,
    weights: Path,
    backbone: Path,
    images: list[Path],
    cache: Path,
    inputs: ModelInputFiles,
    inferred: Path,
    model: Path,
    rejected: Sequence[Path] = (),
) -> None:
    loaded = inputs.load()
    plates, features = loaded.dataset.plates, loaded.features.of(loaded.dataset.plates)
    more_features, more = load_matrix(inferred)
    if len(more):
        plates, features = pd.concat([plates, more]), np.vstack([features, more_features])
    kinds = {
        PLATE: (plates, features),
        PHOTOGRAPH: (loaded.photographs, loaded.photograph_features),
    }
    if settings.not_animals:
        kinds[NOT_ANIMAL] = not_animal_images(settings.not_animals, weights, encoder, cache)
    rejections = Rejections()
    if rejected and len(table := pd.concat(map(pd.read_parquet, rejected))):
        rejections = rejections_of(table, weights, encoder, cache)
    own = with_not_animals(own_exemplars(kinds), rejections)
    maker = ModelMaker(
        tree=tree,
        settings=settings,
        encoder=encoder,
        weights=weights,
        backbone=Backbone(backbone),
        cache=cache,
        rejections=rejections,
    )
    own = replace(own, table=with_thumbnails(own.table, images, cache))
    maker.make(own, reliability, synthetic, model)
