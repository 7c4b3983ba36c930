"""Save the model to label with, in a folder that needs nothing else."""

import shutil
from pathlib import Path

import numpy as np

from zice.arrays import unit_rows
from zice.config.encoders import Encoder
from zice.config.models import Tree
from zice.images.encoders import ImageEncoder
from zice.labelling.decoys import DECOYS, draw_decoy
from zice.labelling.fitting import fit_final_model
from zice.labelling.model import SavedModel
from zice.labelling.thumbnails import exemplar_table
from zice.study.inputs import ModelInputFiles


def run(
    settings: Tree,
    encoder: Encoder,
    reliability: float,
    synthetic: bool,
    weights: Path,
    backbone: Path,
    images: list[Path],
    cache: Path,
    inputs: ModelInputFiles,
    model: Path,
) -> None:
    loaded = inputs.load()
    exemplars = exemplar_table(loaded.dataset.plates, loaded.photographs, images, cache)
    shutil.copytree(weights, model / "encoder", ignore=shutil.ignore_patterns(".*"))
    shutil.copyfile(backbone, model / "backbone.parquet")
    encoded = ImageEncoder(weights, encoder).map(lambda n: (draw_decoy(n), None), range(DECOYS))
    decoys = unit_rows(np.array([found.features[0] for found, _ in encoded if found], np.float32))
    fitted = fit_final_model(loaded, settings, decoys)
    SavedModel(model, encoder, reliability, synthetic, fitted).save(exemplars)
