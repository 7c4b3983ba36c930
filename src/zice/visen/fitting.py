"""Methods on one split of an attribute set: tune on validation classes, refit, and test once."""

import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self, get_args

import numpy as np
import pandas as pd

from zice.arrays import Floats, unit_rows
from zice.config.classical import Cdl, Spaces
from zice.config.models import Method, Prototypical
from zice.models.base import Samples, Task
from zice.models.classical import cdl
from zice.models.classical.prepared import Choice, PreparedTask
from zice.storage.artifacts import load_matrix, load_rows
from zice.study.tasks import fit_model
from zice.visen.protocol import Results, results_table, split_results, zero_shot_top1
from zice.visen.splits import LEARNS_FROM

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class SplitData:
    """A split's images with one kind of features, and the class embeddings."""

    images: pd.DataFrame  # `label` and `role` of each row of `features`
    features: Floats
    embeddings: dict[str, Floats]

    @classmethod
    def load(cls, images: pd.DataFrame, features: list[Path], embeddings: dict[str, Path]) -> Self:
        """Several `features` are joined, each at unit length."""
        parts = [unit_rows(load_rows(path, images["file"]).astype("f4")) for path in features]
        vectors = {name: load_matrix(path)[0] for name, path in embeddings.items()}
        return cls(images, np.hstack(parts), vectors)

    @property
    def class_count(self) -> int:
        return len(next(iter(self.embeddings.values())))

    def samples(self, *roles: str) -> Samples:
        rows = self.images["role"].isin(roles).to_numpy()
        return Samples(self.features[rows].astype("f4"), self.images["label"].to_numpy()[rows])

    def task(self, part: str, seed: int) -> Task:
        train, validation = self.samples(*LEARNS_FROM[part]), self.samples("validation")
        lineages = np.arange(self.class_count)[:, None]
        return Task(train, validation, lineages, dict(self.embeddings), seed)


def score_methods(
    tuning: SplitData, final: SplitData, methods: Mapping[str, Method], iterations: int, seed: int
) -> tuple[pd.DataFrame, dict[str, Floats]]:
    """A row for each metric of each method, and each method's scores.

    CDL is also followed for `iterations`.
    """
    tables, scores = [], {}
    for method, settings in methods.items():
        scores[method], details = tune_and_score(tuning, final, settings, seed)
        logger.info("%s: %s", method, details)
        results = split_results(scores[method], final.images)
        if isinstance(settings, Cdl):
            results |= over_iterations(final, settings, details["chosen"], iterations)
        chosen = json.dumps(details.get("chosen", details))
        tables.append(results_table(results).assign(method=method, chosen=chosen))
    return pd.concat(tables).assign(dimensions=final.features.shape[1]), scores


def tune_and_score(
    tuning: SplitData, final: SplitData, settings: Method, seed: int
) -> tuple[Floats, dict[str, Any]]:
    """The (images, classes) scores of `final`'s images, and the tuned model's details.

    The refitted model scores the test images, and the tuned one all others, which are `tuning`'s.
    Features that are themselves trained have not learnt the validation classes in `tuning`.
    """
    tuned = fit_model(tuning.task("tuning", seed), settings)
    model = fit_model(final.task("final", seed), pinned(settings, tuned.details))
    scores = model.score(final.features)
    scores[final.images.index.get_indexer(tuning.images.index)] = tuned.score(tuning.features)
    return scores, tuned.details


def pinned(settings: Method, details: dict[str, Any]) -> Method:
    """The settings with nothing left to choose."""
    if isinstance(settings, Prototypical):
        return settings.with_training(max_epochs=details["epochs"])
    return settings.model_copy(update={name: [value] for name, value in details["chosen"].items()})


def over_iterations(final: SplitData, settings: Cdl, chosen: Choice, count: int) -> Results:
    """The paper's Table 4: the mean and spread of CDL's test top-1 as it goes on iterating."""
    prepared = cdl.compact(
        PreparedTask.of(final.task("final", 0), chosen["centre"]), settings.most_atoms
    )
    test, everything = final.samples("test_unseen"), np.arange(final.class_count)
    images = prepared.scale(test.features)
    models = cdl.iterates(prepared, cdl.weights_of(chosen), settings.most_atoms, everything)
    steps = (model.scores(images, chosen["code_penalty"]) for model in islice(models, count))
    table = pd.DataFrame(
        {name: zero_shot_top1(cdl.combined(scores, name), test.labels) for name in get_args(Spaces)}
        for scores in steps
    )
    return {"iterations_mean": table.mean().to_dict(), "iterations_sd": table.std().to_dict()}
