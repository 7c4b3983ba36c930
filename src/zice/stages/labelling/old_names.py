"""Infer what the unmatched and ambiguous names mean, and list those that a person should check."""

from pathlib import Path

import numpy as np
import pandas as pd

from zice.config.encoders import Encoder
from zice.config.models import Tree
from zice.config.study import SavedModelSettings
from zice.dataset.inferred import open_plates, recovered, with_inferred
from zice.dataset.records import with_users_columns
from zice.labelling.base_model import base_model, encoder_key
from zice.labelling.old_names.checklist import counts, names_to_check
from zice.labelling.old_names.recovery import Recovery
from zice.storage.artifacts import save_matrix, save_table
from zice.storage.atomic import save_text
from zice.storage.tables import to_csv
from zice.study.inputs import ModelInputFiles
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.old_names.answers import NO_ANSWERS, only_suggested


def run(
    tree: Tree,
    settings: SavedModelSettings,
    encoder: Encoder,
    follow_synonyms: bool,
    synthetic: bool,
    weights: Path,
    backbone: Path,
    images: Path,
    crops: Path,
    cache: Path,
    inputs: ModelInputFiles,
    illustrations: Path,
    inferred: Path,
    to_check: Path,
    summary: Path,
) -> None:
    plates, index = pd.read_parquet(inputs.dataset.illustrations), Backbone(backbone)
    asked, found, features = open_plates(plates), NO_ANSWERS, np.zeros((0, 0), np.float32)
    if len(asked):
        start = None if synthetic else settings.start_from
        base = base_model(start, encoder_key(encoder, weights, cache))
        recovery = Recovery(
            inputs=inputs.load(),
            tree=tree,
            encoder=encoder,
            weights=weights,
            backbone=index,
            cache=cache,
            base=base.fitted if base else None,
        )
        features = recovery.features(pd.read_parquet(images).loc[asked.index], crops)
        found = recovery.resolver.resolve(asked, features, recovery.fitted_weights())
    # A dataset that does not follow even the backbone's synonyms takes no guesses either.
    found = found if follow_synonyms else only_suggested(found)

    plates = with_inferred(plates, found)
    used = recovered(plates)
    save_table(with_users_columns(plates), illustrations)
    save_matrix(features[asked.index.get_indexer(used.index)].astype(np.float16), used, inferred)
    save_text(to_csv(names_to_check(plates, found, index)), to_check)
    save_text(counts(plates) + "\n", summary)
