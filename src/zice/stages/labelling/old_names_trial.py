"""Measure how well old names are resolved, from the collection's own images alone."""

import json
from pathlib import Path

import pandas as pd

from zice.config.encoders import Encoder
from zice.config.models import Tree
from zice.evaluation.metrics import METRIC_COLUMNS
from zice.labelling.old_names.measure import cross_fitted, figures, printed_plates, weights_of
from zice.labelling.old_names.recovery import Recovery
from zice.storage.artifacts import save_table
from zice.storage.atomic import save_text
from zice.study.inputs import ModelInputFiles
from zice.taxonomy.backbone import Backbone
from zice.taxonomy.old_names.choice import probabilities


def run(
    tree: Tree,
    encoder: Encoder,
    split_seed: int,
    printed_names: Path | None,
    weights: Path,
    backbone: Path,
    cache: Path,
    inputs: ModelInputFiles,
    metrics: Path,
    fitted: Path,
) -> None:
    recovery = Recovery(
        inputs=inputs.load(),
        tree=tree,
        encoder=encoder,
        weights=weights,
        backbone=Backbone(backbone),
        cache=cache,
    )
    subsets, learnt = {}, {}
    if cases := recovery.synonym_cases():
        subsets["all"], learnt = figures(cases, cross_fitted(cases)), weights_of(cases)
        if printed_names:
            plates = printed_plates(printed_names, recovery.backbone, cache)
            others = recovery.resolver.cases(plates, recovery.features(plates))
            shares = probabilities(others.options, learnt["pictures"])
            subsets["printed_names"] = figures(others, shares)
    rows = [
        ("best", split_seed, 0, "old_names", subset, metric, value)
        for subset, values in subsets.items()
        for metric, value in values.items()
    ]
    save_table(pd.DataFrame(rows, columns=list(METRIC_COLUMNS)).astype(METRIC_COLUMNS), metrics)
    save_text(json.dumps(learnt, indent=2) + "\n", fitted)
